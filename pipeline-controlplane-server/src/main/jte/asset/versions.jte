@import dev.penstock.runtime.store.*
@import dev.penstock.server.internal.console.*
@param AssetPage page
<section class="card" id="versions">
  <header>
    <h2>Versions${page.partition().map(one -> " of " + one.value()).orElse("")}</h2>
    <a href="${Links.auditOf(page.asset().name())}">Audit trail</a>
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
              <a href="${Links.run(version.runId().get())}"><code>${Words.brief(version.version())}</code></a>
            @else
              <code>${Words.brief(version.version())}</code>
            @endif
          </td>
          <td class="tight">${Words.partition(version.partition())}</td>
          <td>@template.part.badge(Badge.of(version))</td>
          <td class="wide">${Words.of(version.quality())}</td>
          <td class="number">${version.recordCount().map(Words::number).orElse("")}</td>
          <td class="wide tight">${Words.time(version.createdAt())}</td>
        </tr>
      @endfor
    `)
  @endif
  @template.part.pager(listing = page.versions(), anchor = "#versions")
</section>
