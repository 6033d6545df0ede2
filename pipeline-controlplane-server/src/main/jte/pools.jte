@import dev.penstock.server.internal.console.PageFrame
@import dev.penstock.server.internal.console.format.DisplayText
@import dev.penstock.server.internal.console.format.PageLinks
@import dev.penstock.server.internal.console.format.StatusBadge
@import dev.penstock.server.internal.console.page.PoolsPage
@import dev.penstock.runtime.internal.text.SafeText
@param PageFrame frame
@param PoolsPage page
@template.part.layout(frame = frame, title = "Pools", body = @`
  <header class="title"><h1>Pools</h1><p>Each limits how many runs may use one system at a time</p></header>
  @if(page.pools().isEmpty())
    <section class="card">
      <p class="note">The policy has no pools. It declares one with <code>pools: {warehouse: 2}</code>, and a definition joins it with <code>runtime_config.pool</code>.</p>
    </section>
  @endif
  @for(var pool : page.pools())
    !{int unlisted = pool.used() + pool.waiting() - pool.holders().size() - pool.waiters().size();}
    <section class="card" id="pool-${pool.name()}">
      <header>
        <h2>${pool.name()}</h2>
        @template.part.badge(new StatusBadge(pool.used() > 0 ? StatusBadge.BadgeTone.BUSY : StatusBadge.BadgeTone.IDLE, pool.used() + " of " + SafeText.count(pool.size(), "place") + " taken"))
        @if(pool.waiting() > 0)
          @template.part.badge(new StatusBadge(StatusBadge.BadgeTone.WARN, DisplayText.number(pool.waiting()) + " waiting"))
        @endif
      </header>
      @if(!pool.holders().isEmpty() || !pool.waiters().isEmpty())
        @template.part.table(label = "Runs in the pool " + pool.name(), head = @`<th>Pipeline</th><th>Run</th><th>Standing</th><th class="wide number">For</th>`, rows = @`
          @for(var run : java.util.stream.Stream.concat(pool.holders().stream(), pool.waiters().stream()).toList())
            <tr data-key="${run.runId()}">
              <td class="breaks"><a href="${PageLinks.pipeline(run.pipelineId())}">${run.pipelineId()}</a></td>
              <td><a href="${PageLinks.run(run.runId())}"><code class="tight">${DisplayText.brief(run.runId())}</code></a></td>
              <td>${pool.holders().contains(run) ? "Holds a place" : "Waits"}</td>
              <td class="wide number">${DisplayText.between(run.since(), page.now())}</td>
            </tr>
          @endfor
        `)
      @endif
      @if(unlisted > 0)
        <p class="note">${SafeText.count(unlisted, "run")} not listed: too far back in the queue, or not yours to see.</p>
      @endif
    </section>
  @endfor
`)
