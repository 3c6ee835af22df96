// Shows a room as its stream tells of it. The messages are in docs/contributor/protocol.md.

/**
 * @typedef {{ id: string, name: string, league: string }} Player
 * @typedef {{ score: number, combo: number, progress: number }} Standing
 * @typedef {{ difficulty: number, lanes: number }} Chart
 * @typedef {{ lanes?: number, credit?: { name: string }, modifiers?: { rate: number, mirror: boolean } }} Variant
 * @typedef {{ title: string, artist: string | null, duration_ms: number }} Song
 * @typedef {{ mode: string, difficulty: number | null, variant?: Variant, song: Song | null }} Course
 * @typedef {{ player: Player, standing: Standing, status: string, place: number, chart?: Chart }} Racer
 * @typedef {{ player: Player, state: string, connected: boolean, chart?: Chart, bot?: number }} Member
 * @typedef {{ name: string, starts_at?: number }} Phase
 * @typedef {{ first_to: number | null, pick_passes: boolean, same_chart: boolean }} Rules
 * @typedef {{ player: string, course: Course, fresh: boolean }} Queued
 * @typedef {{ phase: Phase, members: Member[], racers: Racer[], watchers: number, result: string | null,
 *   access: string, course: Course, fresh: boolean, raced?: Course, rules: Rules, winner?: Player,
 *   tally: { player: string, wins: number }[], turn?: { player: string, has_picked: boolean },
 *   queue: Queued[] }} Room
 * @typedef {Record<string, { grade?: string }>} Judgment
 * @typedef {{ player: string, standing: Standing, judgments: Judgment[] }} Progress
 */

/** Judgments shown for each racer: as many as fit beside a combo on a phone. */
const TICKS = 16;
const RETRY_MS = 2000;
/** Tries in a row after which the room is taken to be closed. An overlay goes on trying, more slowly. */
const RETRIES = 5;
/** How long an overlay, which has room for one list, shows a race's result before the lobby. */
const RESULT_MS = 15_000;
/** As in `RoomView::comparable_score`. */
const MOST_CARRIED = 150;

/** @type {Record<string, string | undefined>} */
const TINTS = {
  perfect: "gold", great: "green", good: "blue", miss: "red", stray: "red", dropped: "red",
  connect: "cyan", complete: "gold", extra: "red", refuse: "red", time_out: "red",
};
/** @type {Record<string, string | undefined>} */
const STATES = {
  ready: "Ready", loading: "Loading", loaded: "Loaded", spectating: "Watching", idle: "Not ready",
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
  return element;
}

/** @param {string} selector @param {boolean} isShown */
function show(selector, isShown) {
  find(document, selector, HTMLElement).hidden = !isShown;
}

/** The parts that are present, with a dot between them. */
function line(/** @type {unknown[]} */ ...parts) {
  return parts.filter(Boolean).join(" · ");
}

/** A list whose rows stay the same elements, so that a link can be clicked as scores change. */
class List {
  /** @type {Map<string, HTMLElement>} */
  rows = new Map();

  /** @param {string} list @param {string} template */
  constructor(list, template) {
    this.list = find(document, list, HTMLElement);
    this.blank = find(find(document, template, HTMLTemplateElement).content, "li", HTMLElement);
  }

  row(/** @type {string} */ key) {
    const row = this.rows.get(key) ?? /** @type {HTMLElement} */ (this.blank.cloneNode(true));
    this.rows.set(key, row);
    return row;
  }

  /** Shows these rows, and forgets all others. */
  show(/** @type {HTMLElement[]} */ shown) {
    const { children } = this.list;
    if (shown.length === children.length && shown.every((row, at) => row === children[at])) return;
    this.list.replaceChildren(...shown);
    this.rows = new Map([...this.rows].filter(([, row]) => shown.includes(row)));
  }
}

const live = find(document, "#live", HTMLElement);
const isOverlay = document.documentElement.classList.contains("overlay");
const difficulties = (live.dataset.difficulties ?? "").split(",");
const clockOffset = Number(live.dataset.now) - Date.now();
const racerList = new List("#racers", "#racer");
const memberList = new List("#members", "#member");
const queueList = new List("#queue", "#queued");
/** @type {Room | undefined} */
let room;
/** What to say in place of the phase, while there is no stream. */
let trouble = "";
let raceEndedAt = -Infinity;

/** If `isFresh`, each race gets a new course, and this one only shows their kind. */
function titleOf(/** @type {Course} */ { song }, isFresh = false) {
  if (!song) return "Puzzle race";
  return isFresh ? "A new song" : song.title;
}

/** The chart that a player has of a course, and the class that colours it. */
function chartOf(/** @type {Course} */ course, /** @type {Chart | undefined} */ own = undefined) {
  const credit = own ? undefined : course.variant?.credit;
  const difficulty = credit ? undefined : difficulties[own?.difficulty ?? course.difficulty ?? -1];
  const lanes = course.song && `${own?.lanes ?? course.variant?.lanes ?? 8} lanes`;
  return { label: line(credit?.name ?? difficulty, lanes), tint: difficulty?.toLowerCase() ?? course.mode };
}

/** @param {HTMLElement} row @param {{ label: string, tint: string }} chart */
function writeChart(row, { label, tint }) {
  write(row, ".badge", label).className = `badge ${tint}`;
}

/** A player's name and wins. @param {HTMLElement} row @param {Player} player @param {Room} room */
function writePlayer(row, player, { tally, rules }) {
  const isBot = player.league === "bots";
  // A room's own bots have no page.
  if (!isBot) find(row, "a", HTMLAnchorElement).href = `players/${player.id}`;
  write(row, "bdi", isBot ? `${player.name} (bot)` : player.name);
  const wins = tally.find((one) => one.player === player.id)?.wins ?? 0;
  const count = wins === 1 ? "1 win" : `${wins} wins`;
  const [marks, label] = [find(row, ".wins", HTMLElement), rules.first_to ? `${count} of ${rules.first_to}` : count];
  if (marks.ariaLabel === label) return;
  marks.ariaLabel = label;
  const diamonds = Array.from({ length: Math.max(rules.first_to ?? 0, wins) }, (_, index) =>
    Object.assign(document.createElement("i"), { className: index < wins ? "won" : "" }));
  marks.replaceChildren(...(rules.first_to ? diamonds : wins > 0 ? [count] : []));
}

/** In a mixed race a score is carried forward to the furthest racer, as the game does it. */
function comparableScore(/** @type {Racer} */ { standing: { score, progress }, status }, /** @type {Racer[]} */ racers) {
  if (!racers.some((racer) => racer.chart) || progress === 0 || status !== "playing") return score;
  const furthest = Math.max(...racers.map((racer) => racer.standing.progress));
  return Math.floor((score * Math.min(furthest, progress + MOST_CARRIED)) / progress);
}

/** The server's places stand for leavers and once the race is over; until then scores move on. */
function drawRacers(/** @type {Room} */ room) {
  const { phase, racers } = room;
  /** @type {(one: Racer, other: Racer) => number} */
  const order = (one, other) =>
    phase.name !== "racing" || one.status === "left" || other.status === "left"
      ? one.place - other.place
      : comparableScore(other, racers) - comparableScore(one, racers);
  racerList.show([...racers].sort(order).map((racer) => {
    const row = racerList.row(racer.player.id);
    const place = String(1 + racers.filter((other) => order(other, racer) < 0).length);
    writePlayer(row, racer.player, room);
    if (racers.some((one) => one.chart)) writeChart(row, chartOf(room.raced ?? room.course, racer.chart));
    write(row, ".place", place).dataset.place = place;
    write(row, ".state", STATES[racer.status] ?? `×${racer.standing.combo}`);
    write(row, ".score", racer.standing.score.toLocaleString("en"));
    find(row, ".ticks", HTMLElement).hidden = racer.status !== "playing";
    find(row, "progress", HTMLProgressElement).value = racer.standing.progress;
    return row;
  }));
}

function drawLobby(/** @type {Room} */ room) {
  const { members, rules, turn, course } = room;
  memberList.show(members.map((member) => {
    const row = memberList.row(member.player.id);
    const isPicking = member.state === "idle" && turn?.player === member.player.id && !turn.has_picked;
    const state = !member.connected ? "Away" : isPicking ? "Picking" : STATES[member.state] ?? "";
    const own = course.song && !rules.same_chart ? member.chart : undefined;
    writePlayer(row, member.player, room);
    writeChart(row, member.bot ? { label: `Strength ${member.bot} of 7`, tint: "plain" } : chartOf(course, own));
    write(row, ".state", state).dataset.state = state;
    return row;
  }));
  queueList.show(room.queue.map((queued, index) => {
    const row = queueList.row(String(index));
    write(row, ".who bdi", titleOf(queued.course, queued.fresh));
    writeChart(row, chartOf(queued.course));
    write(row, ".state", members.find(({ player }) => player.id === queued.player)?.player.name ?? "");
    return row;
  }));
}

/** The course under way, or else the next one; on an overlay that shows a result, that race's. */
function drawHeading(/** @type {Room} */ room, /** @type {boolean} */ isOfRace) {
  const course = (isOfRace && room.raced) || room.course;
  const isFresh = room.fresh && room.phase.name === "lobby" && !isOfRace;
  const { rate = 100, mirror = false } = course.variant?.modifiers ?? {};
  const isMixed = isOfRace && room.racers.some((racer) => racer.chart);
  write(document, "h1 bdi", titleOf(course, isFresh));
  write(document, ".summary", line(
    !isFresh && course.song?.artist,
    isMixed ? "Each on their own chart" : chartOf(course).label,
    rate !== 100 && `${rate / 100}×`,
    mirror && "mirror",
    room.access === "quick_match" && "quick match",
    room.rules.first_to && `First to ${room.rules.first_to}`,
  ));
}

function phaseText(/** @type {Room} */ { phase }) {
  if (phase.starts_at === undefined) return "Last race";
  const seconds = Math.ceil((phase.starts_at - Date.now() - clockOffset) / 1000);
  return seconds > 0 ? `Starts in ${seconds}` : "Racing";
}

function draw() {
  write(live, "#phase", trouble || (room ? phaseText(room) : "Connecting"));
  if (!room) return;
  const isRacing = room.phase.name === "racing";
  const hasResult = room.phase.name === "lobby" && room.racers.length > 0;
  const showsRace = isRacing || (hasResult && (!isOverlay || Date.now() < raceEndedAt + RESULT_MS));
  const showsLobby = isOverlay ? !showsRace : !isRacing;
  const watchers = `${Math.max(room.watchers, 1)} watching`;
  show("#race", showsRace || trouble !== "");
  show("#racers", showsRace);
  show("#lobby", showsLobby);
  show("#later", room.queue.length > 0 && (showsLobby || !isOverlay));
  show("#winner", room.winner !== undefined && room.phase.name === "lobby");
  write(live, "#winner bdi", room.winner?.name ?? "");
  write(live, "#about", isRacing ? watchers : room.raced && !isOverlay ? titleOf(room.raced) : "");
  write(live, "#waiting", room.phase.name === "loading" ? "The race is loading" : watchers);
  drawHeading(room, isOverlay ? showsRace : isRacing);
  drawRacers(room);
  drawLobby(room);
  const result = live.querySelector("#result");
  if (result instanceof HTMLAnchorElement) {
    result.hidden = !room.result;
    result.href = `races/${room.result}`;
  }
}

function see(/** @type {Room} */ next) {
  if (next.phase.name === "racing" && next.phase.starts_at !== room?.phase.starts_at) racerList.show([]);
  if (next.phase.name !== "racing" && room?.phase.name === "racing") raceEndedAt = Date.now();
  [room, trouble] = [next, ""];
}

function advance(/** @type {Progress} */ { player, standing, judgments }) {
  const racer = room?.racers.find((one) => one.player.id === player);
  if (!racer) return;
  racer.standing = standing;
  const ticks = find(racerList.row(player), ".ticks", HTMLElement);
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
      see(message.room);
      [failures, document.body.hidden] = [0, false];
      draw();
    }
    if (message.progress) advance(message.progress);
  });
  socket.addEventListener("close", () => {
    const isClosed = failures >= RETRIES;
    trouble = isClosed ? "The room has closed" : "Reconnecting";
    document.body.hidden = isClosed && isOverlay;
    if (!isClosed || isOverlay) setTimeout(watch, isClosed ? RETRIES * RETRY_MS : RETRY_MS, failures + 1);
  });
}

watch();
setInterval(draw, 100);
