@import dev.penstock.server.internal.console.format.DisplayText
@import dev.penstock.server.internal.console.page.RunsPage
@import dev.penstock.runtime.store.*
@import dev.penstock.server.internal.console.*
@param PageFrame frame
@param RunsPage page
@template.part.layout(frame = frame, title = "Runs", body = @`
  <header class="title"><h1>Runs</h1><p>The newest first</p></header>
  <section class="card">
    <form class="filters" action="/runs">
      <label>Pipeline <input name="pipeline" value="${page.pipeline().orElse("")}" placeholder="Any"></label>
      <label>Status
        <select name="status">
          <option value="">Any</option>
          @for(RunStatus status : RunStatus.values())
            <option value="${status}" selected="${page.status().equals(java.util.Optional.of(status))}">${DisplayText.of(status)}</option>
          @endfor
        </select>
      </label>
      <label>Publication
        <select name="publication">
          <option value="">Any</option>
          @for(Publication publication : Publication.values())
            <option value="${publication}" selected="${page.publication().equals(java.util.Optional.of(publication))}">${DisplayText.of(publication)}</option>
          @endfor
        </select>
      </label>
      <button>Filter</button>
    </form>
    @if(!page.runs().items().isEmpty())
      @template.part.runs(page.runs())
    @elseif(page.isFiltered())
      <p class="note">No run passes these filters. <a href="/runs">Show all</a></p>
    @else
      <p class="note">There are no runs yet. <code>pipeline run DEFINITION</code> makes one.</p>
    @endif
  </section>
`)
