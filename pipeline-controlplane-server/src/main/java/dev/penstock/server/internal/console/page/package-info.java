@NullMarked
package dev.penstock.server.internal.console.page;

import org.jspecify.annotations.NullMarked;
