@import dev.penstock.server.internal.console.PageFrame
@param PageFrame frame
@param String name
@param String label
<input type="hidden" name="csrf" value="${frame.proof()}">
<label for="${name}-reason">${label}</label>
<textarea id="${name}-reason" name="reason" rows="2" maxlength="2000" required></textarea>
