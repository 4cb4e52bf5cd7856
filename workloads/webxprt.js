// Presses the start button once, and gives the score when it shows. The benchmark moves between
// pages, and this runs again on each.
const [start, score] = arguments;
const secondsToFindButton = 60;

return new Promise((resolve, reject) => {
  let looks = 0;
  const look = () => {
    const number = document.querySelector(score)?.textContent.match(/\d+(\.\d+)?/);
    const started = window.sessionStorage.getItem("mitibench-started");
    const button = document.querySelector(start);
    if (started && number) return resolve(`result: ${number[0]}`);
    if (!started && button) {
      window.sessionStorage.setItem("mitibench-started", "yes");
      button.click();
    } else if (!started && ++looks > secondsToFindButton) {
      return reject(new Error(`the page has no '${start}'; name its button with --set start=...`));
    }
    return window.setTimeout(look, 1000);
  };
  look();
});
