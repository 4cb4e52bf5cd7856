"use strict";
const byId = id => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const rows = byId("overview").querySelector("tbody");
const tests = data.tests.map((test, position) =>
  ({...test, position, card: byId("test-" + position), row: rows.rows[position]}));

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

// A cost is [cost, low, high, its label, the interval's label, verdict].
function bareCost(ratio) {
  const percent = (100 * (ratio - 1)).toFixed(1).replace("-0.0", "0.0");
  return [ratio - 1, null, null, (percent[0] === "-" ? "" : "+") + percent + "%", "", "no interval"];
}

// For a result too large to carry every baseline's statistics.
function viewFromMeans(config) {
  const baselines = data.runs.map((run, index) => {
    const named = data.runs.findIndex(other => other.system === run.system && other.config === config);
    return named >= 0 ? named : data.baselines[index];
  });
  const logs = data.runs.map(() => []);
  const costs = {};
  for (const test of tests)
    costs[test.key] = baselines.map((baseline, run) => {
      const [mean, base] = test.means ? [test.means[run], test.means[baseline]] : [];
      if (run === baseline || !(mean > 0 && base > 0)) return null;
      const ratio = test.higher ? base / mean : mean / base;
      if (test.counts) logs[run].push(Math.log(ratio));
      return bareCost(ratio);
    });
  const overall = logs.map(each => each.length > 1 ?
    bareCost(Math.exp(each.reduce((sum, log) => sum + log) / each.length)) : null);
  return {
    baselines, costs, overall, summaries: "", heat: "", trends: "",
    sentence: `Baseline: ${config}, on each system that has it.`,
    answer: element("p", "warning", `These costs against ${config} are ratios of the means alone, ` +
      "and the warnings are those of the baseline as reported. For intervals and verdicts, make " +
      "the report again with --baseline.").outerHTML,
  };
}

function drawCosts(section, entries) {
  entries.sort((left, right) => right.cost[0] - left.cost[0]);
  const drawn = entries.slice(0, data.mostBars);
  const warp = cost => Math.log1p(Math.min(Math.max(cost, -0.999), 1000));
  const ends = drawn.flatMap(entry => entry.cost.slice(0, 3).map(each => warp(each ?? 0)));
  const least = Math.min(0, ...ends);
  const span = Math.max(Math.log1p(0.05), ...ends) - least;
  const place = cost => Math.round(1000 * (warp(cost) - least) / span);
  const shape = (tag, from, to) => {
    const made = element(tag);
    made.style.cssText = `--a:${place(from)};--b:${place(to)}`;
    return made;
  };
  const bars = drawn.map(({cost: [cost, low, high, label, interval, verdict], run, test}) => {
    const {label: name, colour} = data.runs[run];
    const bar = element("div", `bar c${colour}${verdict === "inconclusive" ? " uncertain" : ""}`,
      element("div", "label", ...test ? [test.name + " ", element("small", "", name)] : [name]),
      element("div", "plot", shape("i", Math.min(cost, 0), Math.max(cost, 0)),
        ...low === null ? [] : [shape("u", low, high)]),
      element("b", "", label),
      element("div", "note", interval ? `${interval}, ${verdict}` : verdict));
    bar.dataset.test = test ? test.position : -1;
    return bar;
  });
  const folded = bars.splice(24);
  if (folded.length)
    bars.push(element("details", "", element("summary", "", `${folded.length} more`), ...folded));
  const holder = section.querySelector(".bars");
  holder.style.setProperty("--zero", place(0));
  holder.replaceChildren(...bars);
  section.hidden = entries.length === 0;
}

function showView(view) {
  for (const part of ["answer", "trends", "heat", "warnings", "summaries"])
    if (part in view) byId(part).innerHTML = view[part];
  for (const line of document.querySelectorAll("#baselines, #overall .case, #costs .case"))
    line.textContent = view.sentence;
  const entriesOf = (costs, test) => costs.flatMap((cost, run) => cost ? [{cost, run, test}] : []);
  drawCosts(byId("overall"), entriesOf(view.overall));
  drawCosts(byId("costs"), tests.flatMap(test => entriesOf(view.costs[test.key], test)));
  for (const test of tests) {
    const costs = view.costs[test.key];
    const sizes = costs.filter(Boolean).map(cost => cost[0]);
    test.largest = sizes.length ? Math.max(...sizes) : null;
    test.widest = sizes.length ? Math.max(...sizes.map(Math.abs)) : null;
    costs.forEach((cost, run) => test.row.cells[run + 1].querySelector("small").textContent = cost?.[3] ?? "");
    for (const bar of test.card.querySelectorAll(".bar")) {
      const run = Number(bar.dataset.run);
      const [, , , label, interval, verdict] = costs[run] ?? [];
      bar.querySelector(".cost").textContent = label ?
        `${label}${interval ? ` (${interval})` : ""}, ${verdict}` :
        view.baselines[run] === run ? "baseline" : "";
    }
  }
}

function filter() {
  const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  for (const test of tests) {
    const text = `${test.name} ${test.id} ${test.unit}`.toLowerCase();
    const unaffected = byId("affected").checked && test.widest !== null && test.widest <= 0.01;
    test.card.hidden = test.row.hidden = unaffected || !words.every(word => text.includes(word));
  }
  for (const bar of byId("costs").querySelectorAll(".bar"))
    bar.hidden = tests[bar.dataset.test].card.hidden;
  if (words.length) byId("costs").querySelector("details")?.setAttribute("open", "");
  const shown = tests.filter(test => !test.card.hidden).length;
  byId("count").value = shown < tests.length ?
    `${shown} of ${tests.length} tests shown; the overall figures include them all` : "";
}

function sort() {
  const collator = new Intl.Collator("en", {numeric: true});
  const order = {
    "": () => 0,
    cost: (left, right) => (right.largest ?? -2) - (left.largest ?? -2),
    title: (left, right) => collator.compare(left.name, right.name),
    unit: (left, right) => right.higher - left.higher || collator.compare(left.unit, right.unit),
    time: (left, right) => right.seconds - left.seconds,
  }[byId("sort").value];
  for (const test of [...tests].sort(order)) {
    byId("tests").append(test.card);
    rows.append(test.row);
  }
}

// The report's own baseline is in the markup alone, so going back to it loads the page again.
function changeBaseline() {
  const chosen = byId("baseline").value;
  if (chosen === "") return location.reload();
  showView(data.views[chosen] ?? viewFromMeans(data.configs[chosen]));
  filter();
  if (byId("sort").value === "cost") sort();
}

data.configs.forEach((config, index) => byId("baseline").add(new Option(config, index)));
byId("search").oninput = byId("affected").onchange = filter;
byId("sort").onchange = sort;
byId("baseline").onchange = changeBaseline;
byId("theme").onchange = event => document.documentElement.dataset.theme = event.target.value;
byId("controls").onsubmit = event => event.preventDefault();
byId("controls").hidden = false;
