@import dev.penstock.server.internal.console.*
@param AssetPage.Chosen chosen
<section class="card" id="chosen">
  <header><h2>${chosen.day().toString()}</h2></header>
  @template.part.table(label = "Partitions of the day", head = @`
    <th>Partition</th><th>What readers have</th><th>Why</th><th>Latest run</th>
  `, rows = @`
    @for(AssetPage.Part part : chosen.parts())
      <tr>
        <td class="tight"><a href="${Links.partition(part.status().asset(), part.status().partition())}">${Words.partition(part.status().partition())}</a></td>
        <td>@template.part.badge(Badge.of(part.status().state()))</td>
        <td class="text">${Words.capital(part.status().cause())}</td>
        <td class="tight">
          @if(part.mark().flatMap(mark -> mark.runId()).isPresent())
            <a href="${Links.run(part.mark().get().runId().get())}"><code>${Words.brief(part.mark().get().runId().get())}</code></a>
          @endif
          @if(part.setback().isPresent())
            @template.part.badge(Badge.of(part.setback().get().kind()))
          @endif
        </td>
      </tr>
    @endfor
  `)
</section>
