@import dev.penstock.server.internal.console.format.UsageText
@import dev.penstock.server.internal.console.format.DisplayText
@import dev.penstock.server.internal.console.format.PageLinks
@import dev.penstock.server.internal.console.format.StatusBadge
@import dev.penstock.server.internal.console.page.RunPage
@import dev.penstock.runtime.store.*
@import dev.penstock.server.internal.console.*
@param PageFrame frame
@param RunPage page
!{RunRecord run = page.run();}
@template.part.layout(frame = frame, title = DisplayText.title(run), body = @`
  <header class="title">
    <h1>${DisplayText.title(run)}</h1>
    @template.part.badge(StatusBadge.of(run))
    <p>Run <code>${run.runId()}</code></p>
  </header>
  @if(page.advice().isPresent())
    <div class="callout ${StatusBadge.of(run).tone().style()}">@template.part.advice(page.advice().get())</div>
  @elseif(page.successor().isPresent())
    <p class="callout idle"><a href="${PageLinks.run(page.successor().get())}">A later run</a> has taken its place.</p>
  @endif
  <dl class="card facts">
    <div><dt>Pipeline</dt><dd><a href="${PageLinks.pipeline(run.context().pipelineId())}">${run.context().pipelineId()}</a> ${run.context().pipelineVersion().orElse("")}</dd></div>
    <div><dt>Status</dt><dd>${DisplayText.of(run.status())}</dd></div>
    <div><dt>Publication</dt><dd>${DisplayText.of(run.publication())}</dd></div>
    <div><dt>Reason</dt><dd>${DisplayText.of(run.context().reason())}</dd></div>
    <div><dt>Asked by</dt><dd>${run.requestedBy()}</dd></div>
    <div><dt>Opened</dt><dd>${DisplayText.time(run.openedAt())}</dd></div>
    @if(run.endedAt().isPresent())
      <div><dt>Ended</dt><dd>${DisplayText.time(run.endedAt().get())}</dd></div>
    @elseif(run.leaseExpiresAt().isPresent())
      <div><dt>Lease until</dt><dd>${DisplayText.time(run.leaseExpiresAt().get())}</dd></div>
    @endif
    <div><dt>Definition</dt><dd><code title="${run.definitionDigest()}">${run.definitionDigest().substring(0, 12)}</code></dd></div>
    @if(page.used().cost().isPresent() && !run.attempts().isEmpty())
      <div><dt>Cost</dt><dd>${UsageText.headline(page.used())}</dd></div>
    @endif
    @if(!run.attempts().isEmpty())
      <div><dt>Used</dt><dd>${UsageText.measures(page.used())}</dd></div>
    @endif
    @if(run.parentRunId().isPresent())
      <div><dt>In place of</dt><dd><a href="${PageLinks.run(run.parentRunId().get())}"><code>${DisplayText.brief(run.parentRunId().get())}</code></a></dd></div>
    @endif
    @if(run.backfillId().isPresent())
      <div><dt>Backfill</dt><dd><a href="${PageLinks.backfill(run.backfillId().get())}"><code>${DisplayText.brief(run.backfillId().get())}</code></a></dd></div>
    @endif
    @for(var figure : new java.util.TreeMap<>(run.progress()).entrySet())
      <div><dt>${figure.getKey()}</dt><dd>${DisplayText.number(figure.getValue())}</dd></div>
    @endfor
    @if(run.outputs().isEmpty() && !page.slots().isEmpty())
      <div><dt>To write</dt>
        @for(var slot : DisplayText.first(5, page.slots()))
          <dd><a href="${PageLinks.partition(slot.asset(), slot.partition())}">${slot.asset()} ${slot.partition().map(one -> one.value()).orElse("")}</a></dd>
        @endfor
        @if(page.slots().size() > 5)
          <dd class="dim">And ${DisplayText.number(page.slots().size() - 5)} more</dd>
        @endif
      </div>
    @endif
    @if(!run.context().parameters().isEmpty())
      <div class="whole"><dt>Parameters</dt>
        @for(var parameter : new java.util.TreeMap<>(run.context().parameters()).entrySet())
          <dd><code>${parameter.getKey()}=${parameter.getValue()}</code></dd>
        @endfor
      </div>
    @endif
    @if(run.deadLetterFile().isPresent())
      <div class="whole"><dt>Dead letters</dt><dd><code>${run.deadLetterFile().get()}</code></dd></div>
    @endif
    @if(run.failure().isPresent() && !page.advisesOnWholeFailure())
      <div class="whole"><dt>${DisplayText.of(run.failure().get().failureClass())}</dt><dd>${run.failure().get().message()}</dd></div>
    @endif
  </dl>
  @if(!run.outputs().isEmpty())
    @template.run.gate(page)
  @endif
  @if(page.approval().isPresent())
    @template.part.approval(frame, page.approval().get(), page.isStream())
  @endif
  @if(page.log().isPresent())
    @template.run.log(run, page.log().get())
  @endif
  @if(frame.maySteer())
    @template.run.steer(frame, page)
  @endif
  @template.run.data(run, page.isStream())
  @template.run.streams(page.streams())
  @template.run.work(page)
  @template.part.decisions(run.decisions(), run.policyVersion())
  @template.part.trail(page.trail())
`)
