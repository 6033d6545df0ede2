@import dev.penstock.server.internal.console.PageFrame
@import dev.penstock.server.internal.console.page.PipelinesPage
@param PageFrame frame
@param PipelinesPage page
@template.part.layout(frame = frame, title = "Pipelines", body = @`
  <header class="title"><h1>Pipelines</h1><p>Those that are deployed, and those that were only launched</p></header>
  <section class="card" id="pipelines">
    <form class="filters" action="/pipelines">
      <label>Name contains <input name="name" value="${page.part()}" placeholder="Any"></label>
      <button>Filter</button>
    </form>
    @if(!page.pipelines().items().isEmpty())
      @template.pipeline.list(page.pipelines().items(), page.now())
    @elseif(page.part().isEmpty())
      <p class="note">There are no pipelines yet. <code>pipeline deploy DEFINITION</code> adds one.</p>
    @else
      <p class="note">No pipeline has that in its name. <a href="/pipelines">Show all</a></p>
    @endif
    @template.part.pager(listing = page.pipelines())
  </section>
`)
