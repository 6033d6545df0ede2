@import dev.penstock.server.internal.console.figure.DurationChart
@import dev.penstock.server.internal.console.figure.RowCountChart
@import dev.penstock.server.internal.console.format.DisplayText
@import dev.penstock.server.internal.console.format.PageLinks
@import dev.penstock.server.internal.console.format.StatusBadge
@import dev.penstock.runtime.internal.text.SafeText
@param DurationChart chart
@param java.time.ZoneId zone
<section class="card" id="durations">
  <header>
    <h2>Durations</h2>
    @if(!chart.bars().isEmpty())
      <span class="dim">The latest ${SafeText.count(chart.bars().size(), "run")}${chart.median().map(median -> "; the median of those that succeeded is " + DisplayText.of(median)).orElse("")}</span>
    @endif
  </header>
  @if(chart.bars().isEmpty())
    <p class="note">No attempt has ended yet.</p>
  @else
    <div class="chart">
      <svg role="group" aria-label="How long the latest runs took, oldest first">
        @for(double level : new double[] {0, 0.5, 1})
          <line x1="0" x2="100%" y1="${RowCountChart.percent(1 - level)}" y2="${RowCountChart.percent(1 - level)}"></line>
          <text x="-8" y="${RowCountChart.percent(1 - level)}" dy="4" text-anchor="end">${chart.level(level)}</text>
        @endfor
        @for(DurationChart.DurationBar bar : chart.bars())
          !{StatusBadge.BadgeTone tone = bar.run().badge().tone(); double height = chart.height(bar.took());}
          <a class="${tone.style()}" data-key="${bar.run().runId()}" href="${PageLinks.run(bar.run().runId())}" tabindex="-1">
            <rect x="${RowCountChart.percent(bar.start())}" width="${RowCountChart.percent(bar.width())}" y="${RowCountChart.percent(1 - height)}" height="${RowCountChart.percent(height)}"><title>${bar.run().label(zone)}</title></rect>
            @if(tone != StatusBadge.BadgeTone.GOOD)
              <text x="${RowCountChart.percent(bar.start() + bar.width() / 2)}" y="${RowCountChart.percent(1 - height)}" dy="-4" text-anchor="middle">${tone.sign()}</text>
            @endif
          </a>
        @endfor
        @if(chart.median().isPresent())
          !{String y = RowCountChart.percent(1 - chart.height(chart.median().get()));}
          <line class="median" x1="0" x2="100%" y1="${y}" y2="${y}"></line>
        @endif
        <text y="100%" dy="18">${DisplayText.time(chart.bars().get(0).run().openedAt())}</text>
        @if(chart.bars().size() >= 20)
          <text x="100%" y="100%" dy="18" text-anchor="end">${DisplayText.time(chart.bars().get(chart.bars().size() - 1).run().openedAt())}</text>
        @endif
      </svg>
    </div>
  @endif
</section>
