@param dev.penstock.server.internal.console.Badge badge
<span class="badge ${badge.tone().style()}"><span aria-hidden="true">${badge.tone().sign()}</span>${badge.label()}</span>
