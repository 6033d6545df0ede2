@import dev.penstock.server.internal.console.format.DisplayText
@import dev.penstock.server.internal.console.format.ScheduleText
@import dev.penstock.server.internal.console.page.PipelinePage
@param PipelinePage page
!{var upcoming = page.upcoming();}
<section class="card" id="upcoming">
  <header><h2>Next runs</h2></header>
  @if(page.pipeline().deployment().isEmpty())
    <p class="note">It is not deployed, so no schedule starts it.</p>
  @elseif(page.pipeline().pause().isPresent())
    <p class="note">It is paused, so nothing starts.@if(!upcoming.isEmpty() && !upcoming.get(0).at().isAfter(page.now())) The first firing that it missed was at ${DisplayText.time(upcoming.get(0).at())}, for ${upcoming.get(0).covers()}.@endif</p>
  @elseif(upcoming.isEmpty())
    <p class="note">It has no fixed times, and runs ${ScheduleText.of(page.pipeline().spec()).toLowerCase(java.util.Locale.ROOT)}.</p>
  @else
    @template.part.table(label = "Next runs", head = @`<th>Starts</th><th class="wide">When</th><th>Covers</th>`, rows = @`
      @for(PipelinePage.UpcomingRun run : upcoming)
        <tr>
          <td class="tight">${DisplayText.time(run.at())}</td>
          <td class="wide tight dim">${(run.at().isAfter(page.now()) ? "" : "Due ") + DisplayText.relative(run.at(), page.now())}</td>
          <td>${run.covers()}</td>
        </tr>
      @endfor
    `)
  @endif
</section>
