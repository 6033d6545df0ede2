@import dev.penstock.server.internal.console.format.UsageText
@import dev.penstock.runtime.internal.text.SafeText
@param dev.penstock.runtime.internal.model.cost.PricedUsage used
<dd class="amount">${UsageText.headline(used)}</dd>
<dd class="dim">${SafeText.count(used.usage().runs(), "run")}, ${UsageText.measures(used)}</dd>
