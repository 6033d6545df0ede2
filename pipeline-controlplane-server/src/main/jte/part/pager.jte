@param dev.penstock.server.internal.console.page.PagedList<?> listing
@param String anchor = ""
@if(listing.first().isPresent() || listing.next().isPresent())
  <nav class="pager" aria-label="Pages">
    @if(listing.first().isPresent())
      <a class="button small" href="${listing.first().get() + anchor}">First page</a>
    @endif
    @if(listing.next().isPresent())
      <a class="button small" rel="next" href="${listing.next().get() + anchor}">Next page</a>
    @endif
  </nav>
@endif
