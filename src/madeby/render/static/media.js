(() => {
  "use strict";

  document.addEventListener("click", (event) => {
    const target = event.target.closest?.(".recording [data-seek], .recording svg");
    if (!target) return;
    const player = target.closest(".recording").querySelector("audio");
    const box = target.getBoundingClientRect();
    const seconds = target.dataset.seek ?? ((event.clientX - box.left) / box.width) * target.viewBox.baseVal.width;
    player.currentTime = Number(seconds);
    player.play().catch(() => {}); // A second click interrupts the first.
  });

  // Media events do not bubble, so this one is caught on its way down.
  document.addEventListener(
    "timeupdate",
    ({ target }) => {
      const cursor = target.closest(".recording")?.querySelector(".cursor");
      for (const end of ["x1", "x2"]) cursor?.setAttribute(end, target.currentTime);
    },
    true,
  );
})();
