@import dev.penstock.server.internal.console.format.DisplayText
@import dev.penstock.server.internal.console.format.PageLinks
@import dev.penstock.server.internal.console.format.StatusBadge
@import dev.penstock.server.internal.console.page.AssetPage
@import dev.penstock.runtime.store.*
@import dev.penstock.server.internal.console.*
@param PageFrame frame
@param AssetPage page
!{Asset asset = page.asset();}
@template.part.layout(frame = frame, title = asset.name(), body = @`
  <header class="title">
    <h1>${asset.name()}</h1>
    @template.part.badge(StatusBadge.of(asset.state()))
    <p>${DisplayText.cause(asset.status())}</p>
  </header>
  <dl class="card facts">
    <div><dt>Producer</dt><dd>@if(asset.producer().isPresent())<a href="${PageLinks.pipeline(asset.producer().get())}">${asset.producer().get()}</a>@else Outside this store@endif</dd></div>
    @if(page.lineage().owner().isPresent())
      <div><dt>Owner</dt><dd>${page.lineage().owner().get()}</dd></div>
    @endif
    <div><dt>Partitions</dt><dd>${page.partitioning()}</dd></div>
    @if(asset.latest().isPresent())
      !{Materialization latest = asset.latest().get();}
      <div><dt>Latest</dt><dd>${latest.partition().map(one -> one.value()).orElse(DisplayText.time(latest.createdAt()))}</dd></div>
      <div><dt>Its checks</dt><dd>${DisplayText.of(latest.quality())}</dd></div>
    @endif
  </dl>
  @if(page.calendar().isPresent())
    @template.asset.calendar(asset.name(), page.calendar().get(), page.chosen().map(AssetPage.ChosenDay::day))
  @endif
  @if(page.chosen().isPresent())
    @template.asset.chosen(page.chosen().get())
  @endif
  @if(page.partition().isPresent())
    @template.asset.versions(page)
  @endif
  @template.asset.chart(page.chart())
  @template.asset.lineage(asset.name(), page.lineage())
  @if(page.partition().isEmpty())
    @template.asset.versions(page)
  @endif
`)
