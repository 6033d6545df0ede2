@import dev.penstock.server.internal.console.figure.RowCountChart
@import dev.penstock.server.internal.console.*
@param RowCountChart chart
<section class="card" id="rows">
  <header>
    <h2>${chart.title()}</h2>
    @if(!chart.bars().isEmpty())
      <span class="dim">${chart.summary()}@if(chart.bars().stream().anyMatch(RowCountChart.ChartBar::withheld)); <span class="held" aria-hidden="true">●</span> held back@endif</span>
    @endif
  </header>
  @if(chart.bars().isEmpty())
    <p class="note">No rows were counted. A contract counts them, and so does a job that reports its output.</p>
  @else
    <div class="chart">
      <svg role="img" aria-label="${chart.title()}. ${chart.summary()}.">
        @for(double level : new double[] {0, 0.5, 1})
          <line x1="0" x2="100%" y1="${RowCountChart.percent(1 - level)}" y2="${RowCountChart.percent(1 - level)}"></line>
          <text x="-8" y="${RowCountChart.percent(1 - level)}" dy="4" text-anchor="end">${chart.level(level)}</text>
        @endfor
        @for(RowCountChart.ChartBar bar : chart.bars())
          <rect class="${bar.withheld() ? "held" : null}" x="${RowCountChart.percent(bar.start())}" width="${RowCountChart.percent(bar.width())}" y="${RowCountChart.percent(1 - chart.height(bar))}" height="${RowCountChart.percent(chart.height(bar))}"><title>${bar.label()}</title></rect>
        @endfor
        @for(RowCountChart.ChartBar bar : chart.bars())
          @if(bar.withheld())
            <circle class="held" r="4" cx="${RowCountChart.percent(bar.start() + bar.width() / 2)}" cy="${RowCountChart.percent(1 - chart.height(bar))}"><title>${bar.label()}</title></circle>
          @endif
        @endfor
        @for(RowCountChart.AxisTick tick : chart.ticks())
          <text x="${RowCountChart.percent(tick.at())}" y="100%" dy="18" text-anchor="${tick.anchor()}">${tick.label()}</text>
        @endfor
      </svg>
    </div>
  @endif
</section>
