@import dev.penstock.server.internal.console.format.DisplayText
@import dev.penstock.server.internal.console.format.PageLinks
@import dev.penstock.server.internal.console.format.StatusBadge
@import dev.penstock.server.internal.console.page.AssetPage
@import dev.penstock.runtime.store.*
@import dev.penstock.server.internal.console.*
@param AssetPage page
<section class="card" id="versions">
  <header>
    <h2>Versions${page.partition().map(one -> " of " + one.value()).orElse("")}</h2>
    <a href="${PageLinks.auditOf(page.asset().name())}">Audit trail</a>
  </header>
  @if(page.versions().items().isEmpty())
    <p class="note">None has reached the gate.</p>
  @else
    @template.part.table(label = "Versions", head = @`
      <th>Version</th><th>Partition</th><th>Publication</th><th class="wide">Checks</th><th class="number">Rows</th><th class="wide">Made</th>
    `, rows = @`
      @for(Materialization version : page.versions().items())
        <tr>
          <td class="tight" title="${version.version()}">
            @if(version.runId().isPresent())
              <a href="${PageLinks.run(version.runId().get())}"><code>${DisplayText.brief(version.version())}</code></a>
            @else
              <code>${DisplayText.brief(version.version())}</code>
            @endif
          </td>
          <td class="tight">${DisplayText.partition(version.partition())}</td>
          <td>@template.part.badge(StatusBadge.of(version))</td>
          <td class="wide">${DisplayText.of(version.quality())}</td>
          <td class="number">${version.recordCount().map(DisplayText::number).orElse("")}</td>
          <td class="wide tight">${DisplayText.time(version.createdAt())}</td>
        </tr>
      @endfor
    `)
  @endif
  @template.part.pager(listing = page.versions(), anchor = "#versions")
</section>
