package dev.penstock.quality;

import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(EngineCarrier.class)
class EveryEngineTest extends EngineContract {
  @Parameter EngineCarrier engine;

  @Override
  RowCarrier engine() {
    return engine;
  }
}
