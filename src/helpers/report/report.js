// Text from items and replies enters the page only as text nodes.
const PAGE = 500; // entries of a list drawn at a time
const byId = (id) => document.getElementById(id);
const number = (count) => count.toLocaleString("en");
const counted = (count, one, many = `${one}s`) => `${number(count)} ${count === 1 ? one : many}`;
const sum = (values) => values.reduce((total, value) => total + value, 0);

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// Details are scripts in report/, each of which calls `arrived`.
const loads = new Map(), waiting = new Map();
function arrived(name, content) { waiting.get(name)(content); }
function load(name) {
  if (!loads.has(name)) loads.set(name, new Promise((resolve, reject) => {
    waiting.set(name, resolve);
    const onerror = () => reject(`report/${name}.js is missing. Keep the folder report/ beside this page.`);
    document.head.append(element("script", { src: `report/${name}.js`, onerror }));
  }));
  return loads.get(name);
}

// Words are broken only in a table that would not fit otherwise.
const fitting = new ResizeObserver((seen) => requestAnimationFrame(() => {
  for (const { target } of seen) {
    if (target.offsetWidth > target.parentNode.clientWidth) target.classList.add("tight");
  }
}));

function prepare(within) {
  for (const cell of within.querySelectorAll("[data-cells] td[data-cell]")) cell.tabIndex = 0;
  for (const table of within.querySelectorAll("figure table")) fitting.observe(table);
}

async function fill(standIn) {
  try {
    const html = await load(standIn.dataset.later), parent = standIn.parentNode;
    if (!parent) return; // filled meanwhile
    standIn.outerHTML = html;
    prepare(parent);
  } catch (fault) {
    standIn.textContent = fault;
  }
}

const nearby = new IntersectionObserver(
  (seen) => seen.filter((s) => s.isIntersecting).forEach((s) => fill(s.target)),
  { rootMargin: "400px" },
);
document.querySelectorAll(".later").forEach((standIn) => nearby.observe(standIn));
prepare(document);

// An entry is found if it holds every word. Of a table, the rows that hold them are shown.
byId("search").addEventListener("input", async ({ target }) => {
  await Promise.all([...document.querySelectorAll('#appendix [data-later^="text"]')].map(fill));
  const words = target.value.toLowerCase().split(/\s+/).filter(Boolean);
  const holds = (text) => words.every((word) => text.toLowerCase().includes(word));
  let found = 0;
  for (const chapter of document.querySelectorAll(".chapter:not([data-empty])")) {
    const title = chapter.firstElementChild.textContent, entries = [...chapter.querySelectorAll(".entry")];
    for (const entry of entries) {
      const rows = [...entry.querySelectorAll(".tall tbody tr")];
      const heads = rows.length ? [...entry.querySelectorAll("figcaption, thead th")] : [entry];
      const about = [title, ...heads.map((head) => head.textContent)].join(" ");
      const texts = []; // a wide table is split, and its row with it
      for (const row of rows) texts[row.rowIndex] = [texts[row.rowIndex] ?? about, ...[...row.cells].map((c) => c.textContent)].join(" ");
      for (const row of rows) row.hidden = !holds(texts[row.rowIndex]);
      entry.hidden = !holds(about) && rows.every((row) => row.hidden);
    }
    const shown = entries.filter((entry) => !entry.hidden).length;
    chapter.hidden = !shown;
    chapter.open = words.length > 0;
    found += shown;
  }
  byId("found").value = words.length ? `${counted(found, "entry", "entries")} found` : "";
});

// The scored replies of one run that count in a cell, by item.
async function repliesByItem(name, cell, source) {
  const [run, items] = await Promise.all([load(name), load(source.items)]);
  const questions = new Map(items.questions), found = new Map();
  const group = items.groups.find(([grouping, own]) => grouping === cell.grouping && own === cell.group);
  const members = cell.grouping ? new Set(group?.[2]) : questions;
  run.id.forEach((id, at) => {
    const verdict = run.verdicts[cell.scorer][at];
    const isLeftOut = verdict === null || run.status[at] === "error";
    if (isLeftOut || !members.has(id)) return;
    if (!found.has(id)) found.set(id, []);
    found.get(id).push({ run, at, verdict, question: questions.get(id) });
  });
  return found;
}

// For each item of a cell, its replies and those that it is paired with.
async function itemsOf(cell) {
  const all = await Promise.all(cell.sources.map(async (source) => {
    const own = await repliesByItem(source.run, cell, source);
    const other = source.other && (await repliesByItem(source.other, cell, source));
    return [...own].filter(([id]) => !other || other.has(id))
      .map(([id, replies]) => ({ source, replies, before: other?.get(id) }));
  }));
  return all.flat();
}

function replyRow({ run, at, verdict, question }, label) {
  const word = verdict ? "correct" : "wrong", status = run.status[at], end = run.end[at] ?? "";
  const note = (text) => element("span", { className: "note" }, text);
  const columns = [
    [run.id[at] + (run.repeat[at] ? `, repeat ${run.repeat[at]}` : ""), note(question)],
    [run.answer[at] ?? ""],
    [run.extracted[at] || "–"],
    [run.rule[at] || "–"],
    [word, note(["correct", "wrong", "error"].includes(status) ? "" : status), note(label)],
    [([...end].length >= run.cut ? "…" : "") + end],
  ];
  return element("tr", { className: word }, ...columns.map((content) => element("td", {}, ...content)));
}

function explorerCommand(cell, { benchmark, condition }) {
  const { model, grouping, group, baseline } = cell, scorer = cell.scorer !== "correct" && cell.scorer;
  const fields = Object.entries({ benchmark, model, condition, grouping, group, baseline, scorer });
  return `${document.body.dataset.explore} --filter '${new URLSearchParams(fields.filter((f) => f[1]))}'`;
}

// A list's entries are replies, or for a difference the items that flipped.
function listOf(cell, items, name) {
  const where = (item) => (cell.sources.length > 1 ? name(item.source.benchmark) : "");
  if (!cell.baseline) {
    const entries = items.flatMap((item) => item.replies.map((reply) => (
      { isGood: reply.verdict > 0, rows: () => [replyRow(reply, where(item))] })));
    const right = entries.filter((entry) => entry.isGood).length;
    const repeats = entries.length > items.length ? `, to ${counted(items.length, "item")}` : "";
    const count = `${counted(entries.length, "reply", "replies")}${repeats}: ${number(right)} correct.`;
    return { entries, count, kinds: ["Correct", "Not correct"] };
  }
  const mean = (replies) => sum(replies.map((reply) => reply.verdict)) / replies.length;
  const entries = items.filter((item) => mean(item.replies) !== mean(item.before)).map((item) => ({
    isGood: mean(item.replies) > mean(item.before),
    rows: () => [
      ...item.before.map((reply) => replyRow(reply, name(cell.baseline))),
      ...item.replies.map((reply) => replyRow(reply, name(item.source.condition))),
    ],
  }));
  const gained = entries.filter((entry) => entry.isGood).length;
  const count = `Of ${counted(items.length, "item")}, ${number(entries.length)} flipped: ` +
    `${number(gained)} gained and ${number(entries.length - gained)} lost.`;
  return { entries, count, kinds: ["Gained", "Lost"] };
}

function draw({ entries, count, kinds }) {
  const which = byId("replies-which"), more = byId("replies-more"), body = byId("replies").querySelector("tbody");
  let left = [];
  more.onclick = () => {
    body.append(...left.splice(0, PAGE).flatMap((entry) => entry.rows()));
    more.hidden = !left.length;
    more.textContent = `Show more (${number(left.length)} left)`;
  };
  which.replaceChildren(...["All", ...kinds].map((kind) => new Option(kind)));
  which.onchange = () => {
    left = entries.filter((entry) => !which.selectedIndex || entry.isGood === (which.selectedIndex === 1));
    body.replaceChildren();
    more.onclick();
  };
  which.onchange();
  byId("replies-count").textContent = count;
}

async function select(event) {
  const chosen = event.target.closest("[data-cells] td[data-cell]");
  if (!chosen || (event.type === "keydown" && event.key !== "Enter")) return;
  event.preventDefault();
  try {
    const { cells, names } = await load(chosen.closest("[data-cells]").dataset.cells);
    const cell = cells[chosen.dataset.cell], printed = new Map(names), name = (id) => printed.get(id) ?? id;
    const all = (key) => [...new Set(cell.sources.map((source) => name(source[key])))].join(", ");
    draw(listOf(cell, await itemsOf(cell), name));
    byId("replies-title").textContent = `${name(cell.model)} on ${all("benchmark")}` +
      `${cell.grouping ? `, ${name(cell.group)}` : ""}: ${all("condition")}` +
      `${cell.baseline ? ` against ${name(cell.baseline)}` : ""}`;
    byId("replies-scorer").textContent = `Scorer: ${all("scorer")}.`;
    const commands = cell.sources.map((source) => element("code", {}, explorerCommand(cell, source)));
    byId("replies-filter").replaceChildren(...commands);
  } catch (fault) {
    draw({ entries: [], count: String(fault), kinds: [] });
    for (const id of ["replies-title", "replies-scorer", "replies-filter"]) byId(id).replaceChildren();
  }
  byId("replies").showModal();
  byId("replies").scrollTop = 0;
}
document.addEventListener("click", select);
document.addEventListener("keydown", select);
