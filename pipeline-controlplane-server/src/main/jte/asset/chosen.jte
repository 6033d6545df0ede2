@import dev.penstock.server.internal.console.format.DisplayText
@import dev.penstock.server.internal.console.format.PageLinks
@import dev.penstock.server.internal.console.format.StatusBadge
@import dev.penstock.server.internal.console.page.AssetPage
@import dev.penstock.server.internal.console.*
@param AssetPage.ChosenDay chosen
<section class="card" id="chosen">
  <header><h2>${chosen.day().toString()}</h2></header>
  @template.part.table(label = "Partitions of the day", head = @`
    <th>Partition</th><th>What readers have</th><th>Why</th><th>Latest run</th>
  `, rows = @`
    @for(AssetPage.PartitionDetail part : chosen.parts())
      <tr>
        <td class="tight"><a href="${PageLinks.partition(part.status().asset(), part.status().partition())}">${DisplayText.partition(part.status().partition())}</a></td>
        <td>@template.part.badge(StatusBadge.of(part.status().state()))</td>
        <td class="text">${DisplayText.cause(part.status())}</td>
        <td class="tight">
          @if(part.mark().flatMap(mark -> mark.runId()).isPresent())
            <a href="${PageLinks.run(part.mark().get().runId().get())}"><code>${DisplayText.brief(part.mark().get().runId().get())}</code></a>
          @endif
          @if(part.mark().flatMap(mark -> mark.unpublished()).isPresent())
            @template.part.badge(StatusBadge.of(part.mark().get().unpublished().get()))
          @endif
        </td>
      </tr>
    @endfor
  `)
</section>
