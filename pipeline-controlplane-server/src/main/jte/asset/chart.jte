@import dev.penstock.server.internal.console.*
@param RowChart chart
<section class="card" id="rows">
  <header>
    <h2>${chart.title()}</h2>
    @if(!chart.bars().isEmpty())
      <span class="dim">${chart.summary()}@if(chart.bars().stream().anyMatch(RowChart.Bar::withheld)); <span class="held" aria-hidden="true">●</span> held back@endif</span>
    @endif
  </header>
  @if(chart.bars().isEmpty())
    <p class="note">No rows were counted. A contract counts them, and so does a job that reports its output.</p>
  @else
    <div class="chart">
      <svg role="img" aria-label="${chart.title()}. ${chart.summary()}.">
        @for(double level : new double[] {0, 0.5, 1})
          <line x1="0" x2="100%" y1="${RowChart.percent(1 - level)}" y2="${RowChart.percent(1 - level)}"></line>
          <text x="-8" y="${RowChart.percent(1 - level)}" dy="4" text-anchor="end">${chart.level(level)}</text>
        @endfor
        @for(RowChart.Bar bar : chart.bars())
          <rect class="${bar.withheld() ? "held" : null}" x="${RowChart.percent(bar.start())}" width="${RowChart.percent(bar.width())}" y="${RowChart.percent(1 - chart.height(bar))}" height="${RowChart.percent(chart.height(bar))}"><title>${bar.label()}</title></rect>
        @endfor
        @for(RowChart.Bar bar : chart.bars())
          @if(bar.withheld())
            <circle class="held" r="4" cx="${RowChart.percent(bar.start() + bar.width() / 2)}" cy="${RowChart.percent(1 - chart.height(bar))}"><title>${bar.label()}</title></circle>
          @endif
        @endfor
        @for(RowChart.Tick tick : chart.ticks())
          <text x="${RowChart.percent(tick.at())}" y="100%" dy="18" text-anchor="${tick.anchor()}">${tick.label()}</text>
        @endfor
      </svg>
    </div>
  @endif
</section>
