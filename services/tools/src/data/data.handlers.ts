import { Controller } from '@nestjs/common';
import { type Call, drawChart, queryTableFile, writeSheet } from '#libs/contracts';
import { Handle } from '#libs/runtime';
import { DataService } from './data.service.ts';

@Controller()
export class DataHandlers {
  constructor(private readonly data: DataService) {}

  @Handle(queryTableFile)
  query(call: Call<typeof queryTableFile>) {
    return this.data.query(call);
  }

  @Handle(writeSheet)
  writeSheet(call: Call<typeof writeSheet>) {
    return this.data.writeSheet(call);
  }

  @Handle(drawChart)
  drawChart(call: Call<typeof drawChart>) {
    return this.data.drawChart(call);
  }
}
