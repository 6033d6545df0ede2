@import dev.penstock.server.internal.console.PageFrame
@import dev.penstock.server.internal.console.page.CostPage
@param PageFrame frame
@param CostPage page
@template.part.layout(frame = frame, title = "Cost", body = @`
  <header class="title"><h1>Cost</h1><p>What runs have used, at the prices of the policy in force</p></header>
  <section class="card" id="total">
    <form class="filters" action="/cost">
      <label>From <input name="from" type="month" value="${page.from().toString()}"></label>
      <label>To <input name="to" type="month" value="${page.to().toString()}"></label>
      <label>Owner <input name="owner" value="${page.owner()}" placeholder="Any"></label>
      <label>Pipeline <input name="pipeline" value="${page.pipeline()}" placeholder="Any"></label>
      <button>Show</button>
      <a href="/cost">Reset</a>
    </form>
    @if(page.rows().isEmpty())
      <p class="note">No attempt that passes these filters started in those months.</p>
    @else
      <dl class="facts roomy"><div class="whole"><dt>Total</dt>@template.part.usage(page.total())</div></dl>
      @if(page.total().cost().isEmpty())
        <p class="note">The policy has no <code>prices</code>, so the bars compare time.</p>
      @endif
    @endif
  </section>
  @if(!page.rows().isEmpty())
    @template.part.costs("month", page.byMonth())
    @template.part.costs("owner", page.byOwner())
    @template.part.costs("pipeline", page.byPipeline())
  @endif
`)
