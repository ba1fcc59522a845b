import * as d3 from "d3";
// The bundler would drop this side effect, which gives selections their `transition`.
import "d3-transition";

const week = [
  { day: "Mon", rain: 4 },
  { day: "Tue", rain: 1 },
  { day: "Wed", rain: 9 },
];
const svg = d3.select("svg");
const axis = svg.append("g").attr("transform", "translate(0,200)");
const y = d3.scaleLinear([0, 10], [200, 0]);

function draw(days) {
  const x = d3
    .scaleBand(
      days.map((each) => each.day),
      [0, 400],
    )
    .padding(0.1);
  axis.transition().call(d3.axisBottom(x));
  const bars = svg.selectAll("rect").data(days, (each) => each.day);
  // Bug: the bars of dropped days stay.
  if (!window.BUG) bars.exit().transition().style("opacity", 0).remove();
  bars
    .enter()
    .append("rect")
    .attr("role", "img")
    .attr("aria-label", (each) => each.day)
    .on("mouseenter", (_, each) => d3.select("p").text(`${each.rain} mm`))
    .merge(bars)
    .attr("x", (each) => x(each.day))
    .attr("y", (each) => y(each.rain))
    .attr("width", x.bandwidth())
    .attr("height", (each) => 200 - y(each.rain));
}

draw(week);
d3.select("input").on("change", (event) =>
  draw(week.filter((each) => !event.target.checked || each.rain > 2)),
);
