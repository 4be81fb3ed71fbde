<?xml version='1.0' encoding='UTF-8'?>
<tileset version="1.8" name="moss" tilewidth="8" tileheight="8" spacing="2" margin="1" tilecount="16" columns="4">
 <tileoffset x="0" y="0" />
 <image source="m1_floor_44.png" width="40" height="40" />
</tileset>
