@import dev.penstock.server.internal.console.format.PageLinks
@import dev.penstock.server.internal.console.page.LogExcerpt
@import dev.penstock.runtime.store.Attempt
@import dev.penstock.runtime.store.RunRecord
@param RunRecord run
@param LogExcerpt log
!{String address = PageLinks.run(run.runId()) + "?attempt=" + log.attempt().number();}
<section class="card" id="log">
  <header>
    <h2>Log${run.attempts().size() > 1 ? " of attempt " + log.attempt().number() : ""}</h2>
    <nav class="years" aria-label="Other attempts">
      @for(Attempt other : run.attempts())
        @if(other.number() != log.attempt().number())
          <a class="button small" href="${PageLinks.run(run.runId())}?attempt=${other.number()}#log">Attempt ${other.number()}</a>
        @endif
      @endfor
    </nav>
    @if(log.page().isPresent())
      <span class="dim">${dev.penstock.runtime.internal.view.CostViews.bytes(log.page().get().end())} printed${log.offset().isEmpty() && log.hasEarlier() ? ", of which this is the end" : ""}</span>
    @endif
  </header>
  @if(log.page().isEmpty())
    <p class="note">${log.absence()}</p>
  @elseif(log.page().get().end() == 0)
    <p class="note">The job has printed nothing.</p>
  @else
    <div class="log ${log.offset().isEmpty() ? "tail" : ""}" data-key="${log.attempt().number()}" role="region" aria-label="Log" tabindex="0"><pre>${log.page().get().text()}</pre></div>
    @if(log.hasEarlier() || log.offset().isPresent())
      <nav class="pager" aria-label="Parts of the log">
        @if(log.hasEarlier())
          <a class="button small" href="${address}&amp;offset=0#log">From the start</a>
        @endif
        @if(log.offset().isPresent())
          @if(log.page().get().hasMore())
            <a class="button small" rel="next" href="${address}&amp;offset=${log.page().get().next()}#log">Next part</a>
          @endif
          <a class="button small" href="${address}#log">To the end</a>
        @endif
      </nav>
    @endif
  @endif
</section>
