// Loads the parts of Octane that the arguments name, and gives their geometric mean.
const load = (name) => new Promise((resolve, reject) => {
  const script = document.createElement("script");
  script.src = `${name}.js`;
  script.onload = resolve;
  script.onerror = () => reject(new Error(`Octane has no part ${name}`));
  document.head.append(script);
});

return (async () => {
  for (const name of ["base", ...arguments]) await load(name);
  return new Promise((resolve, reject) => window.BenchmarkSuite.RunSuites({
    NotifyError: (name, error) => reject(new Error(`${name}: ${error}`)),
    NotifyScore: (score) => resolve(`result: ${score}`),
  }));
})();
