// Added to a task's page: starts one seeded episode, and tells the server its raw reward.

/* global core, WOB_RAW_REWARD_GLOBAL */

addEventListener("load", () => {
  const query = new URLSearchParams(location.search);
  const end = core.endEpisode;
  core.endEpisode = (...outcome) => {
    const wasRunning = core.EP_TIMER !== null;
    end(...outcome);
    if (!wasRunning) return;
    const report = new XMLHttpRequest();
    report.open("POST", "/hit", false);
    report.send(String(WOB_RAW_REWARD_GLOBAL));
  };
  core.EPISODE_MAX_TIME = 3_600_000;
  Math.seedrandom(Number(query.get("seed")));
  core.startEpisodeReal();
  // The panel beside the task shows the reward, which the solvers must not see.
  for (const id of ["reward-display", "click-canvas"]) document.getElementById(id).style.display = "none";
});
