  # This engine commits rows by itself. So a rule on the window, such as the limit on dead letters
  # below, can stop the stream only after readers have seen the rows. This key accepts that.
  window_rules: afterwards
