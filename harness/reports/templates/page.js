// What all parts of the page share: each task's data, downloads, the names of points, and printing.
const tasks = [...document.querySelectorAll("article")].map((article) => ({
  article,
  ...JSON.parse(article.querySelector("script[type='application/json']").textContent),
}));

function element(name, className, ...children) {
  const made = document.createElement(name);
  if (className) made.className = className;
  made.append(...children); // A string becomes text, never markup.
  return made;
}

function download(task, name, content) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  link.download = `${task.task}-${name}`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

for (const task of tasks) {
  task.article.addEventListener("click", ({ target }) => {
    const { file, figure, bytes } = target.dataset;
    if (file) download(task, file, task.files[file]);
    if (bytes) download(task, figure, Uint8Array.from(atob(bytes), (byte) => byte.charCodeAt(0)));
    else if (figure) download(task, figure, new XMLSerializer().serializeToString(target.closest("figure").querySelector("svg")));
  });
}

// A table that is wider than its box says so.
const widths = new ResizeObserver((boxes) => {
  for (const { target } of boxes) target.previousElementSibling.hidden = target.scrollWidth <= target.clientWidth + 1;
});
for (const box of document.querySelectorAll(".scroll")) widths.observe(box);

// A marker is too small to hit, so the nearest one within reach is named.
const REACH_PIXELS = 24;
for (const figure of document.querySelectorAll("figure:has(.point)")) {
  const points = [...figure.querySelectorAll(".point")];
  const pick = (point) => {
    for (const other of points) other.classList.toggle("chosen", other === point);
    figure.querySelector(".picked").textContent = point ? point.querySelector("title").textContent : "";
  };
  const pickNearest = ({ clientX, clientY }) => {
    const distances = points.map((point) => {
      const { x, y, width, height } = point.getBoundingClientRect();
      return Math.hypot(x + width / 2 - clientX, y + height / 2 - clientY);
    });
    const least = Math.min(...distances);
    pick(least < REACH_PIXELS ? points[distances.indexOf(least)] : null);
  };
  figure.querySelector("svg").addEventListener("pointermove", pickNearest);
  figure.querySelector("svg").addEventListener("click", pickNearest);
  for (const point of points) point.addEventListener("focus", () => pick(point));
}

let openedToPrint = [];
addEventListener("beforeprint", () => {
  openedToPrint = [...document.querySelectorAll("details.printed:not([open])")];
  for (const details of openedToPrint) details.open = true;
});
addEventListener("afterprint", () => openedToPrint.forEach((details) => (details.open = false)));
