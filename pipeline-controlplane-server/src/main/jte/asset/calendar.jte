@import dev.penstock.server.internal.console.figure.PartitionCalendar
@import dev.penstock.server.internal.console.format.DisplayText
@import dev.penstock.server.internal.console.format.PageLinks
@import java.time.*
@import dev.penstock.server.internal.console.*
@param String asset
@param PartitionCalendar year
@param java.util.Optional<LocalDate> chosen
<section class="card" id="calendar">
  <header>
    <h2>Partitions of ${year.year()}</h2>
    <nav class="years" aria-label="Years">
      @for(int other : year.others())
        <a class="button small" href="${PageLinks.asset(asset)}?year=${other}">${other}</a>
      @endfor
    </nav>
    <ul class="legend" aria-label="Legend, counting ${year.unit()}s">
      @for(var kind : year.tally().entrySet())
        <li><span class="day ${PartitionCalendar.style(kind.getKey())}" aria-hidden="true">${PartitionCalendar.face(kind.getKey(), 1)}</span>${DisplayText.of(kind.getKey())} <b>${kind.getValue()}</b></li>
      @endfor
      <li><span class="day none" aria-hidden="true">1</span>Nothing</li>
    </ul>
  </header>
  <a class="skip" href="#after-calendar">Skip the calendar</a>
  <div class="months">
    @for(Month month : Month.values())
      <div role="group" aria-label="${PartitionCalendar.name(month)}">
        <h3>${PartitionCalendar.name(month)}</h3>
        <div class="month">
          @for(String letter : "M T W T F S S".split(" "))<small aria-hidden="true">${letter}</small>@endfor
          @for(int blank = 1; blank < LocalDate.of(year.year(), month, 1).getDayOfWeek().getValue(); blank++)<span></span>@endfor
          @for(PartitionCalendar.CalendarDay day : year.in(month))
            <a class="day ${day.style()}" href="${day.link()}" title="${day.label()}" aria-label="${day.label()}" tabindex="${day.opens() ? null : "-1"}" aria-current="${chosen.filter(day.date()::equals).isPresent() ? "date" : null}">${day.face()}</a>
          @endfor
        </div>
      </div>
    @endfor
  </div>
  @if(year.grain() == dev.penstock.runtime.definition.Grain.HOUR)
    <p class="note">A day shows the most urgent of its hours, and is partial if it lacks some. Open a day for the latest run of each hour. Beyond the latest ${dev.penstock.server.internal.console.query.PartitionMarks.MAX_STATES} hours of the year, open a day to see whether they are stale or degraded.</p>
  @elseif(year.grain() != dev.penstock.runtime.definition.Grain.DAY)
    <p class="note">A day shows the ${year.unit()} that it is in, and leads to its latest run.</p>
  @else
    <p class="note">A day leads to its latest run, and that run's outputs to the day's versions.</p>
  @endif
  <span id="after-calendar"></span>
</section>
