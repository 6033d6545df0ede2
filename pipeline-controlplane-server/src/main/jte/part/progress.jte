@import dev.penstock.server.internal.console.format.DisplayText
@import dev.penstock.server.internal.console.format.StatusBadge
@import dev.penstock.server.internal.console.page.BackfillPage
@import dev.penstock.server.internal.console.*
@param dev.penstock.runtime.store.Backfill backfill
<svg class="progress" role="img" aria-label="${BackfillPage.progress(backfill)}" viewBox="0 0 ${backfill.total()} 1" preserveAspectRatio="none">
  @for(BackfillPage.ProgressSegment share : BackfillPage.shares(backfill))
    <rect class="${StatusBadge.of(share.standing()).tone().style()} ${share.standing() == dev.penstock.runtime.store.Backfill.Standing.PENDING ? "pending" : ""}" x="${share.start()}" width="${share.count()}" height="1"><title>${DisplayText.of(share.standing())}: ${share.count()}</title></rect>
  @endfor
</svg>
