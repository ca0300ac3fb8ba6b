<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-bigram-lab">
    <comment>Bigram Lab work</comment>
    <icon name="bigram-lab"/>
    <glob pattern="*.bigram"/>
  </mime-type>
</mime-info>
