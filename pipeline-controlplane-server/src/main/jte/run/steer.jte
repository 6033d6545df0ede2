@import dev.penstock.server.internal.console.PageFrame
@import dev.penstock.server.internal.console.format.PageLinks
@import dev.penstock.server.internal.console.page.RunPage
@import dev.penstock.server.internal.console.query.RunPickup
@import dev.penstock.runtime.store.RunRecord
@param PageFrame frame
@param RunPage page
!{RunRecord run = page.run();}
@if(page.canCancel())
  <section class="card" id="cancelling">
    <details>
      <summary id="steer">Cancel this run</summary>
      <form class="body act" method="post" action="${PageLinks.run(run.runId())}/cancel">
        @template.part.reason(frame, "cancel", "Reason to cancel it")
        <div>
          <button id="cancel" class="danger">Cancel the run</button>
          <span class="dim">${page.isStream() ? "It ends at once, and cannot be launched until it is retried. Its committed steps stay." : "It ends at once, and publishes nothing."}</span>
        </div>
      </form>
    </details>
  </section>
@elseif(page.retry().isPresent())
  !{RunPickup pickup = page.retry().get();}
  <section class="card" id="retrying">
    <details open="${page.approval().isEmpty()}">
      <summary id="steer">Retry this run</summary>
      @if(pickup.taker() == RunPickup.RunTaker.BACKFILL)
        <div class="body">
          <p>Its backfill is isolated, so only the backfill can run it again:</p>
          <code class="command">pipeline backfills resume ${run.backfillId().orElseThrow()} --retry-failed</code>
        </div>
      @else
        <form class="body act" method="post" action="${PageLinks.run(run.runId())}/retry">
          @template.part.reason(frame, "retry", "Reason to retry it")
          <div>
            @if(pickup.taker() == RunPickup.RunTaker.WORKER && !pickup.hasProgram())
              <button id="retry" class="primary">Open a retry for your application</button>
              <span class="dim">Its definition names no program, so no worker can start it. It runs when your own code calls runDue, or starts its job again.</span>
            @elseif(pickup.taker() == RunPickup.RunTaker.WORKER)
              <button id="retry" class="primary">Retry on a worker</button>
              <span class="dim">This opens a new run, which a worker starts under the deployed definition.</span>
            @elseif(pickup.hasProgram())
              <button id="retry" class="primary">Open a retry for <code>pipeline runs launch</code></button>
              <span class="dim">No worker will take it, since workers run only what is deployed. The next page gives the whole command.</span>
            @else
              <button id="retry" class="primary">Open a retry for the job's next start</button>
              <span class="dim">No worker will take it, since workers run only what is deployed. It runs when you start its job again.</span>
            @endif
          </div>
        </form>
      @endif
    </details>
  </section>
@endif
