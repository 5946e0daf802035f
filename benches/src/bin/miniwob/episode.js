// Added to a task's page: starts one seeded episode, and tells the server its raw reward.

addEventListener("load", () => {
  const page = /** @type {any} */ (window);
  const { core } = page;
  const query = new URLSearchParams(location.search);
  const end = core.endEpisode;
  core.endEpisode = (/** @type {unknown[]} */ ...outcome) => {
    const wasRunning = core.EP_TIMER !== null;
    end(...outcome);
    if (!wasRunning) return;
    const report = new XMLHttpRequest();
    report.open("POST", "/hit", false);
    report.send(String(page.WOB_RAW_REWARD_GLOBAL));
  };
  core.EPISODE_MAX_TIME = 3_600_000;
  page.Math.seedrandom(Number(query.get("seed")));
  core.startEpisodeReal();
  // The panel beside the task shows the reward, which the solvers must not see.
  for (const id of ["reward-display", "click-canvas"]) page.document.getElementById(id).style.display = "none";
});
