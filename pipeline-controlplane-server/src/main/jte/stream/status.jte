@import dev.penstock.runtime.internal.text.SafeText
@import dev.penstock.runtime.internal.view.StreamViews
@import dev.penstock.server.internal.console.PageFrame
@import dev.penstock.server.internal.console.format.DisplayText
@import dev.penstock.server.internal.console.format.PageLinks
@import dev.penstock.server.internal.console.format.StatusBadge
@import dev.penstock.server.internal.console.page.StreamSection
@param PageFrame frame
@param StreamSection section
@param java.time.Instant now
!{var stream = section.status();}
@if(!stream.next().isEmpty())
  <div class="callout ${StatusBadge.of(stream.health()).tone().style()}" id="advice">@template.part.advice(section.advice())</div>
@endif
<dl class="card facts" id="stream">
  <div><dt>Lag</dt><dd>${DisplayText.capital(StreamViews.lag(stream))} </dd><dd class="dim">May be up to ${SafeText.duration(stream.settings().maxLag())}</dd></div>
  <div><dt>Watermark</dt><dd>${stream.watermark().map(DisplayText::time).orElse("None yet")}</dd></div>
  <div><dt>Last step</dt><dd>${stream.head().map(step -> "No. " + DisplayText.number(step) + ",").orElse("None yet")} <span class="dim unit">${stream.headAt().map(at -> DisplayText.relative(at, now)).orElse("")}</span></dd></div>
  <div><dt>Records read</dt><dd>${DisplayText.number(stream.totals().read())}</dd></div>
  <div><dt>Dead letters</dt><dd>${DisplayText.number(stream.totals().letters())}</dd>
    @if(stream.totals().letters() > 0)
      <dd class="dim">See why: <code>pipeline streams replay ${stream.pipelineId()} --dry-run</code></dd>
    @endif
  </div>
</dl>
@if(!section.blockers().isEmpty())
  <section class="card" id="blocked">
    <header><h2>Blocked step</h2><a href="${PageLinks.run(stream.runId())}">Its run</a></header>
    @template.run.checks("Checks that did not pass", section.blockers(), stream.outputs().size() > 1)
  </section>
@endif
@if(section.approval().isPresent())
  @template.part.approval(frame, section.approval().get(), true)
@endif
