import Chart from "chart.js/auto";

const chart = new Chart(document.querySelector("canvas"), {
  type: "line",
  data: { labels: ["W1", "W2"], datasets: [{ label: "Sold", data: [3, 5] }] },
});

document.querySelector("button").addEventListener("click", () => {
  const { labels, datasets } = chart.data;
  labels.push(`W${labels.length + 1}`);
  // Bug: the new week gets no value.
  if (!window.BUG) datasets[0].data.push(4);
  chart.update();
  const sold = datasets[0].data.reduce((sum, each) => sum + each);
  document.querySelector("p").textContent = `${labels.length} weeks, ${sold} sold`;
});
