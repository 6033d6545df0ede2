@import dev.penstock.server.internal.console.format.DisplayText
@import dev.penstock.server.internal.console.format.PageLinks
@import dev.penstock.server.internal.console.format.StatusBadge
@import dev.penstock.server.internal.console.page.PagedList
@import dev.penstock.runtime.store.*
@import dev.penstock.server.internal.console.*
@param PageFrame frame
@param PagedList<Asset> page
@template.part.layout(frame = frame, title = "Assets", body = @`
  <header class="title"><h1>Assets</h1><p>Each with the state of its latest partition</p></header>
  <section class="card">
    @if(page.items().isEmpty())
      <p class="note">There are no assets yet. A pipeline's outputs appear here once it is run or deployed.</p>
    @else
      @template.part.table(label = "Assets", head = @`
        <th>Asset</th><th>State</th><th class="wide">Why</th><th class="wide">Producer</th><th class="wide">Latest</th><th class="wide number">Rows</th>
      `, rows = @`
        @for(Asset asset : page.items())
          <tr>
            <td class="name"><a href="${PageLinks.asset(asset.name())}">${asset.name()}</a></td>
            <td>@template.part.badge(StatusBadge.of(asset.state()))</td>
            <td class="wide text dim">${DisplayText.cause(asset.status())}</td>
            <td class="wide name">@if(asset.producer().isPresent())<a href="${PageLinks.pipeline(asset.producer().get())}">${asset.producer().get()}</a>@endif</td>
            <td class="wide tight">${asset.latest().map(latest -> DisplayText.partition(latest.partition())).orElse("")}</td>
            <td class="wide number">${asset.latest().flatMap(Materialization::recordCount).map(DisplayText::number).orElse("")}</td>
          </tr>
        @endfor
      `)
    @endif
    @template.part.pager(listing = page)
  </section>
`)
