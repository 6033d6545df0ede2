@import dev.penstock.server.internal.console.format.UsageText
@import dev.penstock.server.internal.console.PageFrame
@import dev.penstock.server.internal.console.PostedForm
@import dev.penstock.server.internal.console.figure.DurationChart
@import dev.penstock.server.internal.console.format.DisplayText
@import dev.penstock.server.internal.console.format.PageLinks
@import dev.penstock.server.internal.console.format.ScheduleText
@import dev.penstock.server.internal.console.format.StatusBadge
@import dev.penstock.server.internal.console.page.PipelinePage
@import dev.penstock.runtime.store.Deployment
@import dev.penstock.runtime.internal.text.SafeText
@param PageFrame frame
@param PipelinePage page
@param PostedForm form = PostedForm.blank()
@param String problem = ""
!{var pipeline = page.pipeline(); var spec = pipeline.spec();}
@template.part.layout(frame = frame, title = pipeline.name(), body = @`
  <header class="title">
    <h1>${pipeline.name()}</h1>
    @if(page.stream().isPresent())
      @template.part.badge(StatusBadge.of(page.stream().get().status().health()))
    @endif
    @template.pipeline.badges(pipeline)
    <p>Owned by ${spec.owner()}${pipeline.deployment().map(one -> ". Revision " + one.revision() + " was deployed by " + one.deployedBy() + " at " + DisplayText.time(one.deployedAt())).orElse("")}.</p>
  </header>
  @if(pipeline.pause().isPresent())
    !{var pause = pipeline.pause().get();}
    <div class="callout warn" id="paused">
      <p class="next">Paused by ${pause.pausedBy()} since ${DisplayText.time(pause.pausedAt())}</p>
      <p class="why">${pause.reason()}</p>
    </div>
  @endif
  @if(page.stream().isPresent())
    @template.stream.status(frame, page.stream().get(), page.now())
  @endif
  <dl class="card facts">
    <div><dt>Schedule</dt><dd>${ScheduleText.of(spec)}</dd></div>
    @if(spec.schedule().deadline().isPresent())
      <div><dt>Deadline</dt><dd>${SafeText.duration(spec.schedule().deadline().get())} after it is due</dd></div>
    @endif
    @if(pipeline.latestRun().isPresent())
      <div><dt>Latest run</dt><dd><a href="${PageLinks.run(pipeline.latestRun().get().runId())}">@template.part.badge(pipeline.latestRun().get().badge())</a> <span class="dim unit">${DisplayText.relative(pipeline.latestRun().get().openedAt(), page.now())}</span></dd></div>
    @endif
    <div><dt>This month</dt><dd><a href="${PageLinks.costOf(pipeline.name())}">${UsageText.headline(page.usedThisMonth())}</a> <span class="dim">for ${SafeText.count(page.usedThisMonth().usage().runs(), "run")}</span></dd></div>
    @if(spec.limits().pool().isPresent())
      <div><dt>Pool</dt><dd><a href="${PageLinks.pool(spec.limits().pool().get())}">${spec.limits().pool().get()}</a></dd></div>
    @endif
    @if(!spec.alerts().isEmpty())
      <div><dt>Alerts</dt>
        @for(var rule : spec.alerts())
          <dd>${rule.channel()} <span class="dim">${String.join(", ", rule.when().stream().map(occasion -> occasion.word()).toList())}</span></dd>
        @endfor
      </div>
    @endif
    @if(spec.version().isPresent())
      <div><dt>Version</dt><dd>${spec.version().get()}</dd></div>
    @endif
    </dl>
  @if(frame.maySteer())
    <section class="actions" id="actions">
      @if(spec.isStream())
        @template.stream.steer(frame, page, problem)
      @else
        @template.pipeline.launch(frame, page, form, problem)
      @endif
      @if(frame.mayDecide())
        @template.pipeline.pause(frame, pipeline)
      @endif
    </section>
  @endif
  @if(page.stream().isPresent())
    @template.stream.progress(page.stream().get())
  @endif
  @if(!spec.isStream())
    @template.pipeline.durations(DurationChart.of(pipeline.runs()), spec.timeline().zone())
  @endif
  <div class="pair">
    @if(!spec.isStream())
      @template.pipeline.upcoming(page)
    @endif
    @template.pipeline.assets(page)
  </div>
  <section class="card" id="runs">
    <header><h2>Recent runs</h2><a href="${PageLinks.runsOf(pipeline.name())}">All runs</a></header>
    @if(page.runs().items().isEmpty())
      <p class="note">It has no runs.</p>
    @else
      @template.part.runs(page.runs())
    @endif
  </section>
  <section class="card" id="definition">
    <header>
      <h2>Definition</h2>
      <span class="dim">${pipeline.deployment().isPresent() ? "As deployed" : "As it was last used"}, with its defaults</span>
      <a href="${PageLinks.auditOf(pipeline.name())}">Audit trail</a>
    </header>
    <dl class="keys">
      @for(var key : page.definition().entrySet())
        <div><dt><code>${key.getKey()}</code></dt><dd><code>${SafeText.shorten(key.getValue(), 2_000)}</code></dd></div>
      @endfor
    </dl>
  </section>
`)
