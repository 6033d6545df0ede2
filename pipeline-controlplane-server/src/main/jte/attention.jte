@import dev.penstock.server.internal.console.page.PagedList
@import dev.penstock.server.internal.console.format.DisplayText
@import dev.penstock.server.internal.console.page.AttentionPage
@import dev.penstock.server.internal.console.*
@param PageFrame frame
@param AttentionPage page
@template.part.layout(frame = frame, title = "Attention", body = @`
  <header class="title">
    <h1>What needs attention</h1>
    <p>As of ${DisplayText.time(page.now())}</p>
  </header>
  <ul class="tiles">
    @for(AttentionPage.AttentionSection section : page.sections())
      <li>
        @if(section.items().isEmpty())
          <div><b>0</b> ${section.title()}</div>
        @else
          <a class="${section.items().get(0).badge().tone().style()}" href="#${section.id()}"><b>${section.count()}</b> ${section.title()}</a>
        @endif
      </li>
    @endfor
  </ul>
  @if(page.isCalm())
    <section class="card calm" id="calm">
      <span class="good" aria-hidden="true">✓</span>
      <h2>Nothing needs attention</h2>
      <p>No approval waits, and no run is blocked, failed or stuck.</p>
      <p><a class="button" href="/runs">Latest runs</a> <a class="button" href="/pipelines">Pipelines</a></p>
    </section>
  @endif
  @for(AttentionPage.AttentionSection section : page.sections())
    @if(!section.items().isEmpty())
      <section class="card" id="${section.id()}">
        <header><h2>${section.title()}</h2></header>
        <ul class="items">
          @for(AttentionPage.AttentionItem item : section.items())
            <li data-key="${item.link()} ${item.title()}">
              <div>@template.part.badge(item.badge())</div>
              <div>
                <h3>@if(item.link().isEmpty())${item.title()}@else<a href="${item.link()}">${item.title()}</a>@endif</h3>
                @template.part.advice(item.advice())
              </div>
              @if(item.since().isPresent())
                <time class="dim tight" datetime="${item.since().get().toString()}" title="Since ${DisplayText.time(item.since().get())}">for ${DisplayText.between(item.since().get(), page.now())}</time>
              @endif
            </li>
          @endfor
        </ul>
        @if(section.hasMore())
          <p class="note">There are more than these. @if(section.rest().isPresent())<a href="${section.rest().get()}">See the list</a>@endif</p>
        @endif
      </section>
    @endif
  @endfor
  @if(!page.underWay().isEmpty())
    <section class="card" id="under-way">
      <header><h2>Under way</h2><a href="/runs">All runs</a></header>
      @template.part.runs(PagedList.whole(page.underWay()))
    </section>
  @endif
  @if(page.cutShort())
    <p class="dim">This store has too many assets, or changes, for this page to check them all for staleness. <a href="/assets">The list of assets</a> has the state of each.</p>
  @endif
`)
