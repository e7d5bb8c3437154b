<?xml version="1.0" encoding="UTF-8"?>
<Test TestName="suite">
  <TestCase CaseID="café">
    <TestValues><Input Step="1" State="2">a</Input><Input Step="2" Refused="true">b</Input></TestValues>
    <TestOracles><Output Step="1">0</Output></TestOracles>
  </TestCase>
</Test>
