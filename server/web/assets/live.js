// Shows a room as its stream tells of it. The messages are in docs/races.md.

/**
 * @typedef {{ id: string, name: string, league: string }} Player
 * @typedef {{ score: number, combo: number, progress: number }} Standing
 * @typedef {{ player: Player, standing: Standing, status: string, place: number }} Racer
 * @typedef {{ player: Player, state: string }} Member
 * @typedef {{ name: string, starts_at?: number }} Phase
 * @typedef {{ phase: Phase, members: Member[], racers: Racer[], watchers: number,
 *   result: string | null, course: { id: string } }} Room
 * @typedef {Record<string, { grade?: string }>} Judgment
 * @typedef {{ player: string, standing: Standing, judgments: Judgment[] }} Progress
 */

/** Judgments shown for each racer: as many as fit beside a combo on a phone. */
const TICKS = 16;
const RETRY_MS = 2000;
/** Tries in a row after which the room is taken to be closed. */
const RETRIES = 5;

/** @type {Record<string, string | undefined>} */
const TINTS = {
  perfect: "gold", great: "green", good: "blue", miss: "red", stray: "red", dropped: "red",
  connect: "cyan", complete: "gold", extra: "red", refuse: "red", time_out: "red",
};
/** @type {Record<string, string | undefined>} */
const STATES = {
  ready: "Ready", loading: "Loading", loaded: "Loaded", spectating: "Spectating", idle: "Not ready",
  finished: "Finished", left: "Left",
};

/**
 * @template {Element} T
 * @param {ParentNode} parent
 * @param {string} selector
 * @param {new () => T} kind
 */
function find(parent, selector, kind) {
  const element = parent.querySelector(selector);
  if (!(element instanceof kind)) throw new Error(`the page lacks ${selector}`);
  return element;
}

/** @param {ParentNode} parent @param {string} selector @param {string} text */
function write(parent, selector, text) {
  const element = find(parent, selector, HTMLElement);
  if (element.textContent !== text) element.textContent = text;
}

const live = find(document, "#live", HTMLElement);
const list = find(live, "#racers", HTMLElement);
const blank = find(find(document, "#racer", HTMLTemplateElement).content, "li", HTMLElement);
const clockOffset = Number(live.dataset.now) - Date.now();
/** @type {Map<string, HTMLElement>} */
const rows = new Map();
/** @type {Room | undefined} */
let room;
/** What to say in place of the phase, while there is no stream. */
let trouble = "";

/** A player's row stays the same element, so that its link can be clicked as scores change. */
function rowOf(/** @type {Player} */ player) {
  const row = rows.get(player.id) ?? /** @type {HTMLElement} */ (blank.cloneNode(true));
  rows.set(player.id, row);
  find(row, "a", HTMLAnchorElement).href = `players/${player.id}`;
  write(row, "bdi", player.league === "bots" ? `${player.name} (bot)` : player.name);
  return row;
}

/** @param {Player} player @param {string} state @param {string} place @param {Standing} [standing] */
function fill(player, state, place, standing) {
  const row = rowOf(player);
  write(row, ".state", state);
  write(row, ".place", place);
  find(row, ".place", HTMLElement).dataset.place = place;
  write(row, ".score", standing?.score.toLocaleString("en") ?? "");
  find(row, "progress", HTMLProgressElement).value = standing?.progress ?? 0;
  return row;
}

/** The server's places stand for leavers and once the race is over; until then scores move on. */
function standings(/** @type {Room} */ { phase, racers }) {
  /** @type {(one: Racer, other: Racer) => number} */
  const order = (one, other) =>
    phase.name !== "racing" || one.status === "left" || other.status === "left"
      ? one.place - other.place
      : other.standing.score - one.standing.score;
  return [...racers].sort(order).map((racer) => {
    const place = 1 + racers.filter((other) => order(other, racer) < 0).length;
    const state = STATES[racer.status] ?? `×${racer.standing.combo}`;
    return fill(racer.player, state, String(place), racer.standing);
  });
}

function phaseText(/** @type {Room} */ { phase, racers }) {
  if (phase.name === "loading") return "Loading";
  if (phase.starts_at === undefined) return racers.length > 0 ? "Finished" : "In the lobby";
  const seconds = Math.ceil((phase.starts_at - Date.now() - clockOffset) / 1000);
  return seconds > 0 ? `Starts in ${seconds}` : "Racing";
}

function draw() {
  write(live, "#phase", trouble || (room ? phaseText(room) : "Connecting"));
  if (!room) return;
  write(live, "#watchers", `${Math.max(room.watchers, 1)} watching`);
  const shown = room.racers.length > 0 && room.phase.name !== "loading"
    ? standings(room)
    : room.members.map((member) => fill(member.player, STATES[member.state] ?? "", ""));
  if (shown.length !== list.children.length || shown.some((row, at) => row !== list.children[at])) {
    list.replaceChildren(...shown);
  }
  const result = find(live, "#result", HTMLAnchorElement);
  result.hidden = !room.result;
  result.href = `races/${room.result}`;
}

function advance(/** @type {Progress} */ { player, standing, judgments }) {
  const racer = room?.racers.find((one) => one.player.id === player);
  if (!racer) return;
  racer.standing = standing;
  const ticks = find(rowOf(racer.player), ".ticks", HTMLElement);
  for (const [kind, detail] of judgments.flatMap((judgment) => Object.entries(judgment))) {
    const className = TINTS[detail.grade ?? kind];
    if (className) ticks.append(Object.assign(document.createElement("i"), { className }));
  }
  while (ticks.children.length > TICKS) ticks.firstElementChild?.remove();
}

function watch(failures = 0) {
  const address = new URL(live.dataset.stream ?? "", document.baseURI);
  // The room's node may have a URL of its own, but a secure page opens no plain socket.
  const scheme = location.protocol === "https:" ? "wss:" : address.protocol.replace("http", "ws");
  const socket = new WebSocket(address.href.replace(address.protocol, scheme));
  socket.addEventListener("message", ({ data }) => {
    /** @type {{ room?: Room, progress?: Progress }} */
    const message = JSON.parse(data);
    if (message.room) {
      // The heading is the server's to write.
      if (message.room.course.id !== live.dataset.course) location.reload();
      if (message.room.phase.name === "loading") rows.clear();
      [room, trouble, failures] = [message.room, "", 0];
    }
    if (message.progress) advance(message.progress);
    draw();
  });
  socket.addEventListener("close", () => {
    trouble = failures < RETRIES ? "Reconnecting" : "The room has closed";
    if (failures < RETRIES) setTimeout(watch, RETRY_MS, failures + 1);
  });
}

watch();
setInterval(draw, 250);
