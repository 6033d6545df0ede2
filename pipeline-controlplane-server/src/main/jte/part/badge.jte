@param dev.penstock.server.internal.console.format.StatusBadge badge
<span class="badge ${badge.tone().style()}"><span aria-hidden="true">${badge.tone().sign()}</span>${badge.label()}</span>
