@import dev.penstock.runtime.internal.text.SafeText
@import dev.penstock.server.internal.console.format.DisplayText
@import dev.penstock.server.internal.console.format.PageLinks
@import dev.penstock.server.internal.console.format.StatusBadge
@import dev.penstock.server.internal.console.page.BackfillPage
@import dev.penstock.runtime.store.*
@import dev.penstock.server.internal.console.*
@param PageFrame frame
@param BackfillPage page
!{Backfill backfill = page.backfill();}
@template.part.layout(frame = frame, title = DisplayText.title(backfill), body = @`
  <header class="title">
    <h1>${DisplayText.title(backfill)}</h1>
    @template.part.badge(StatusBadge.of(backfill))
    <p>Backfill <code>${backfill.id()}</code></p>
  </header>
  @if(page.advice().isPresent())
    <div class="callout ${StatusBadge.of(backfill).tone().style()}">@template.part.advice(page.advice().get())</div>
  @endif
  <section class="card" id="progress">
    <header><h2>Progress</h2><span class="dim">${BackfillPage.progress(backfill)}</span></header>
    <div class="body">
      @template.part.progress(backfill)
      <p class="shares">
        @for(BackfillPage.ProgressSegment share : BackfillPage.shares(backfill))
          <a href="?standing=${share.standing()}#runs">@template.part.badge(new StatusBadge(StatusBadge.of(share.standing()).tone(), DisplayText.number(share.count()) + " " + share.standing().name().toLowerCase(java.util.Locale.ROOT)))</a>
        @endfor
      </p>
    </div>
  </section>
  <dl class="card facts">
    <div><dt>Pipeline</dt><dd><a href="${PageLinks.pipeline(backfill.pipelineId())}">${backfill.pipelineId()}</a></dd></div>
    <div><dt>Asked by</dt><dd>${backfill.requestedBy()}</dd></div>
    <div><dt>Opened</dt><dd>${DisplayText.time(backfill.openedAt())}</dd></div>
    @if(!backfill.outputs().isEmpty())
      <div><dt>Publishes to</dt>
        @for(String output : backfill.outputs())
          <dd><a href="${PageLinks.asset(output)}">${output}</a></dd>
        @endfor
      </div>
    @endif
  </dl>
  <section class="card" id="cost">
    <header><h2>Cost</h2><a href="${PageLinks.costOf(backfill.pipelineId())}">All of this pipeline's</a></header>
    <dl class="facts roomy">
      <div><dt>Spent</dt>@template.part.usage(page.cost().spent())</div>
      @if(page.hasIntervalsToStart())
        <div><dt>Estimate for the rest</dt>
          @if(page.cost().estimate().isPresent())
            @template.part.usage(page.cost().estimate().get())
            <dd class="dim">At the average of ${SafeText.count(page.cost().basis(), "earlier run")}</dd>
          @else
            <dd class="dim">None, since no run of this pipeline has succeeded yet</dd>
          @endif
        </div>
      @endif
      <div><dt>Budget</dt><dd class="${page.budget().isPresent() ? "amount" : "dim"}">${page.budget().orElse("None")}</dd></div>
    </dl>
  </section>
  @if(page.approval().isPresent())
    @template.part.approval(frame, page.approval().get())
  @endif
  <section class="card" id="runs">
    <header>
      <h2>Runs${page.standing().map(standing -> ": " + DisplayText.of(standing)).orElse("")}</h2>
      @if(page.standing().isPresent())
        <a href="${PageLinks.backfill(backfill.id())}#runs">Show all</a>
      @endif
    </header>
    @if(page.runs().items().isEmpty())
      <p class="note">There are none. An interval has no run until its turn.</p>
    @else
      @template.part.runs(page.runs())
    @endif
  </section>
  @template.part.decisions(backfill.decisions(), backfill.policyVersion())
  @template.part.trail(page.trail())
`)
