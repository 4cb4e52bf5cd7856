// Runs that many rounds of ARES-6, and gives the overall time that it reports at the end.
const rounds = Number(arguments[0]);

return new Promise((resolve, reject) => {
  window.addEventListener("error", (event) => reject(new Error(event.message)));
  window.tpRecordTime = (times) => resolve(`result: ${String(times).split(",").pop()} ms`);
  // The page declares its driver with const, so it is no property of the window.
  const driver = window.eval("driver");
  driver.reportError = (message) => reject(new Error(message));
  driver.start(rounds);
});
