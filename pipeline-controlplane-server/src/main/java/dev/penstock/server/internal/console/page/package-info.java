/** One record for each console page, with the data that its template in src/main/jte shows. */
@NullMarked
package dev.penstock.server.internal.console.page;

import org.jspecify.annotations.NullMarked;
