// Touches that every page can do without: local times, a countdown and copying an invite.

const localTime = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
for (const time of document.querySelectorAll("time")) {
  time.title = time.textContent ?? "";
  time.textContent = localTime.format(new Date(time.dateTime));
}

const countdown = document.querySelector("[data-left-ms]");
if (countdown) {
  // The length comes from the server, so a visitor's clock may be set to any day.
  const end = Date.now() + Number(countdown.getAttribute("data-left-ms"));
  const ticking = setInterval(() => {
    const left = end - Date.now();
    if (left > 0) {
      const days = Math.floor(left / 86_400_000);
      const rest = new Date(left).toISOString().slice(11, 19);
      countdown.textContent = days > 0 ? `${days}d ${rest}` : rest;
    } else {
      clearInterval(ticking);
      location.reload();
    }
  }, 250);
}

const invite = document.querySelector("[data-own-address]");
const copy = document.getElementById("copy");
if (invite && copy) {
  // Behind a proxy, only the browser knows the address for certain.
  const address = location.origin + location.pathname;
  invite.textContent = address;
  copy.hidden = false;
  copy.addEventListener("click", async () => {
    getSelection()?.selectAllChildren(invite);
    try {
      await navigator.clipboard.writeText(address);
      copy.textContent = "Copied";
    } catch {
      // A home server speaks plain HTTP, where pages get no clipboard.
      copy.textContent = "Selected: now copy it";
    }
  });
}
