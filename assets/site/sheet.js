// Draws the figures of an exercise sheet or an answer key on the static site, with the `Chart` of
// assets/chart/. They have the width of the paper, and do not move.

const figures = JSON.parse(document.getElementById("figures").textContent);

document.querySelectorAll(".chart").forEach((holder, place) => {
  new Chart(holder).show({ ...figures[place], height: "var(--chart-height)", fixedBounds: true });
});
document.querySelector(".print").onclick = () => print();
