// Replays steps that were computed in Python. Nothing is learned here.
const players = [...document.querySelectorAll(".player")];
let active = players[0];

for (const player of players) {
  const find = (selector) => player.querySelector(selector);
  const all = (selector) => [...player.querySelectorAll(selector)];
  const { frames, steps } = JSON.parse(player.dataset.run);
  const [slider, play, table] = [find("input"), find(".play"), find(".table")];
  const [regions, dots, rows] = [all(".region"), all(".dot"), all("tbody tr")];
  let timer = null;

  function show(wanted) {
    slider.value = wanted; // The slider keeps it in range.
    const now = slider.valueAsNumber;
    const { frame, row, working } = steps[now];
    const { areas, borders, places } = frames[frame];
    regions.forEach((region, k) => region.setAttribute("d", areas[k] ?? ""));
    find(".border").setAttribute("d", borders);
    places?.forEach((place, i) => dots[i].setAttribute("transform", `translate(${place})`));
    find(".ring").setAttribute("transform", row ? dots[row - 1].getAttribute("transform") : "scale(0)");
    find(".working").textContent = working;
    find("output").textContent = `${now} / ${slider.max}`;
    find("[aria-current]")?.removeAttribute("aria-current");
    rows[now].setAttribute("aria-current", "step");
    table.scrollTop = rows[now].offsetTop - table.clientHeight / 2;
    if (now === steps.length - 1) pause();
  }

  function pause() {
    clearInterval(timer);
    timer = null;
    play.textContent = play.dataset.play;
  }

  function go(wanted) {
    pause();
    show(wanted);
  }

  play.onclick = () => {
    if (timer) return pause();
    if (slider.value === slider.max) show(0);
    play.textContent = play.dataset.pause;
    timer = setInterval(() => show(slider.valueAsNumber + 1), steps.length > 100 ? 120 : 800);
  };
  player.move = (by) => go(slider.valueAsNumber + by);
  find(".back").onclick = () => player.move(-1);
  find(".forward").onclick = () => player.move(1);
  slider.oninput = () => go(slider.valueAsNumber);
  rows.forEach((row, index) => (row.onclick = () => go(index)));
  player.onpointerdown = () => (active = player);
  player.addEventListener("focusin", player.onpointerdown);
  show(0);
}

addEventListener("keydown", (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (!by || !active || event.altKey || event.metaKey) return;
  event.preventDefault();
  active.move(by);
});
