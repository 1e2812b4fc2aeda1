<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-annotation-review">
    <comment>Annotation Review project</comment>
    <comment xml:lang="zh_CN">标注审核项目</comment>
    <icon name="review-app"/>
    <glob pattern="*.review"/>
  </mime-type>
</mime-info>
