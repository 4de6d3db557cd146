// Draws the hotel page's positive share by month, with its 95% band.
const holder = document.getElementById("trend");
if (holder) {
  const months = everyMonth(JSON.parse(document.getElementById("trend-data").textContent));
  const percent = (share) => `${Math.round(share * 100)}%`;
  const series = (value) => months.map((month) => (month.scored ? value(month) : null));
  const band = { type: "line", stack: "band", symbol: "none", lineStyle: { opacity: 0 } };
  const chart = echarts.init(holder);
  chart.setOption({
    animation: false,
    color: ["#12606b"],
    grid: { left: 44, right: 28, top: 12, bottom: 28 },
    xAxis: { type: "category", boundaryGap: false, data: months.map(({ month }) => month) },
    yAxis: { min: 0, max: 1, axisLabel: { formatter: percent } },
    tooltip: {
      trigger: "axis",
      renderMode: "richText",
      formatter: ([{ dataIndex }]) => {
        const { month, scored, positive_share, interval } = months[dataIndex];
        if (!scored) return `${month}: no scored reviews`;
        const range = interval.map(percent).join(" to ");
        return `${month}: ${percent(positive_share)} of ${scored} (${range})`;
      },
    },
    series: [
      { ...band, data: series(({ interval }) => interval[0]) },
      { ...band, areaStyle: { opacity: 0.15 }, data: series(({ interval }) => interval[1] - interval[0]) },
      { type: "line", showAllSymbol: true, data: series(({ positive_share }) => positive_share) },
    ],
  });
  new ResizeObserver(() => chart.resize()).observe(holder);
}

// Adds the months without reviews, so that a gap in time shows as a gap.
function everyMonth(known) {
  const byName = new Map(known.map((one) => [one.month, one]));
  const all = [];
  const last = new Date(known.at(-1).month);
  for (const day = new Date(known[0].month); day <= last; day.setUTCMonth(day.getUTCMonth() + 1)) {
    const month = day.toISOString().slice(0, 7);
    all.push(byName.get(month) ?? { month, scored: 0 });
  }
  return all;
}
